// A fused expression, `operand`, as a table of rows. The kernel that includes this file declares its own
// `struct Params` before the include, and its own buffers after it. It gets:
//   row(outer) -> Row                         where each leaf's row starts
//   element(row, inner) -> value              if `operand.width` is 1
//   four_apart(row, first, gap, last)         likewise: four elements, none past index `last`
//   elements(row, inner, last) -> array       `width` neighbours; any past index `last` are arbitrary
//   address<leaf>(row, inner) -> u32          also for leaves that are not inputs, such as an output
// They are launched with the kernel's parameters, then the layout's, the leaves' offsets and the numbers.

# from "fused/step.wgsl" import computed
# set result = "Results" if operand.results else operand.dtype.name
# set width = operand.width
// A long emulated expression is evaluated in a loop, whose bound is hidden so that no compiler unrolls it.
# set rolled = operand.is_long_when_emulated and not device.native_float64

struct Params {
    # for group, rank in (("outer", operand.outer_rank), ("inner", operand.inner_rank))
    # for axis in range(1, rank)
    {{ group }}_extent{{ axis }}: u32, {{ group }}_magic{{ axis }}: u32, {{ group }}_shift{{ axis }}: u32,
    # endfor
    # endfor
    # for leaf in operand.leaves
    # set k = loop.index0
    # for axis in range(operand.outer_rank)
    leaf{{ k }}_outer{{ axis }}: u32,
    # endfor
    # for axis in range(operand.inner_rank if leaf.walk == "strided" else 0)
    leaf{{ k }}_inner{{ axis }}: u32,
    # endfor
    # endfor
    # for leaf in operand.leaves
    leaf{{ loop.index0 }}_offset: u32,
    # endfor
    # for dtype in operand.numbers
    # if dtype.kind == "c"
    # set part = "float%d" % (4 * dtype.itemsize)
    number{{ loop.index0 }}_re: {{ part }}, number{{ loop.index0 }}_im: {{ part }},
    # else
    number{{ loop.index0 }}: {{ dtype.name }},
    # endif
    # endfor
}

# for leaf in operand.buffers
# if leaf.walk == "vector"
var<storage, read> input{{ leaf.buffer }}: Vectors<{{ leaf.dtype.name }}, {{ width }}>;
# else
var<storage, read> input{{ leaf.buffer }}: Elements<{{ leaf.dtype.name }}>;
# endif
# endfor

# for group, rank in (("outer", operand.outer_rank), ("inner", operand.inner_rank)) if rank
fn {{ group }}_position(index: u32) -> array<u32, {{ rank }}> {
    let rest{{ rank - 1 }} = index;
    # for axis in range(rank - 1, 0, -1)
    let rest{{ axis - 1 }} = divide_index(rest{{ axis }}, params.{{ group }}_magic{{ axis }}, params.{{ group }}_shift{{ axis }});
    # endfor
    return array(
        rest0,
        # for axis in range(1, rank)
        rest{{ axis }} - rest{{ axis - 1 }} * params.{{ group }}_extent{{ axis }},
        # endfor
    );
}
# endfor

alias Row = array<u32, {{ operand.leaves | length or 1 }}>;

// Strides may be negative: the sums wrap.
fn row(outer: u32) -> Row {
    # if operand.outer_rank
    let at = outer_position(outer);
    # endif
    # if not operand.leaves
    return Row();
    # else
    return Row(
        # for leaf in operand.leaves
        # set k = loop.index0
        params.leaf{{ k }}_offset
        # for axis in range(operand.outer_rank)
            + at[{{ axis }}] * params.leaf{{ k }}_outer{{ axis }}
        # endfor
        ,
        # endfor
    );
    # endif
}

# for leaf in operand.leaves
# set k = loop.index0
fn address{{ k }}(start: Row, inner: u32) -> u32 {
    # if leaf.walk == "strided"
    let at = inner_position(inner);
    return start[{{ k }}]
    # for axis in range(operand.inner_rank)
        + at[{{ axis }}] * params.leaf{{ k }}_inner{{ axis }}
    # endfor
    ;
    # else
    return start[{{ k }}]{{ "" if leaf.walk == "constant" else " + inner" }};
    # endif
}
# endfor

# macro load(k, start, inner)
# set leaf = operand.leaves[k]
{{ "bitcast<i32>" if leaf.buffer is none else "input%d_load" % leaf.buffer }}(address{{ k }}({{ start }}, {{ inner }}))
# endmacro

# if operand.results
struct Results {
    # for position in operand.results
    value{{ loop.index0 }}: {{ operand.steps[position].dtype.name }},
    # endfor
}
# endif

fn evaluate(
    # for leaf in operand.inputs
    leaf{{ loop.index0 }}: {{ leaf.dtype.name }},
    # endfor
) -> {{ result }} {
    # for step in operand.steps
    # if step.kind == "leaf"
    let v{{ loop.index0 }} = leaf{{ step.ordinal }};
    # else
    let v{{ loop.index0 }} = {{ computed(operand, step, "v" ~ step.operands | join(" v")) }};
    # endif
    # endfor
    # if operand.results
    return Results(v{{ operand.results | join(", v") }});
    # else
    return v{{ operand.steps | length - 1 }};
    # endif
}

# if width == 1
fn element(start: Row, inner: u32) -> {{ result }} {
    return evaluate(
        # for leaf in operand.inputs
        {{ load(loop.index0, "start", "inner") }},
        # endfor
    );
}

fn four_apart(start: Row, first: u32, gap: u32, last: u32) -> array<{{ result }}, 4> {
    # if rolled
    var values = array<{{ result }}, 4>();
    for (var k = 0u; k < 4u + params.zero; k++) {
        values[k] = element(start, min(first + k * gap, last));
    }
    return values;
    # else
    return array(
        # for k in range(4)
        element(start, min(first + {{ k }}u * gap, last)),
        # endfor
    );
    # endif
}
# else
fn elements(start: Row, inner: u32, last: u32) -> array<{{ result }}, {{ width }}> {
    # for leaf in operand.inputs
    # if leaf.walk == "vector"
    let wide{{ loop.index0 }} = {{ load(loop.index0, "start", "inner") }};
    # endif
    # endfor
    # macro lane_value(lane)
        evaluate(
            # for leaf in operand.inputs
            # if leaf.walk == "vector"
            wide{{ loop.index0 }}[{{ lane }}],
            # else
            {{ load(loop.index0, "start", "min(inner + %s, last)" % lane) }},
            # endif
            # endfor
        )
    # endmacro
    # if rolled
    var values = array<{{ result }}, {{ width }}>();
    for (var lane = 0u; lane < {{ width }}u + params.zero; lane++) {
        values[lane] = {{ lane_value("lane") }};
    }
    return values;
    # else
    return array(
        # for lane in range(width)
        {{ lane_value("%du" % lane) }},
        # endfor
    );
    # endif
}
# endif
