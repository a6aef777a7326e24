// The value of a step that is no leaf. `names` are those of its operands, with spaces between them.

# macro computed(operand, step, names)
# if step.kind == "number"
# set number = "params.number%d" % step.ordinal
{{ "%s(%s_re, %s_im)" % (step.dtype.name, number, number) if step.dtype.kind == "c" else number }}
# elif step.kind == "total"
row_total{{ step.ordinal }}
# elif step.kind == "fetch"
input{{ operand.leaves[step.ordinal].buffer }}_load(params.leaf{{ step.ordinal }}_offset + bitcast<u32>({{ names.split()[1] }}))
# else
{{ step.signature.function }}({{ names.split() | join(", ") }})
# endif
# endmacro
