// Operands wait in workgroup memory as vectors of 16 bytes.

# set per_vector = 16 // T.itemsize
// NVIDIA's compiler spends registers and moves on making a float64 of two words.
# set typed = T.name == "float64" and device.native_float64
# set vector_type = "vec2<f64>" if typed else "vec4<u32>"
# set swizzles = ["x", "y"] if typed else {4: ["x", "y", "z", "w"], 2: ["xy", "zw"], 1: ["xyzw"]}[per_vector]

// The vector of the variables whose names are `stem` and a number, from `first` on.
# macro packed(stem, first=0)
{{ vector_type }}(
    # for part in range(per_vector)
    {{ "" if typed else "T_to_words" }}({{ stem }}{{ first + part }}),
    # endfor
)
# endmacro

# macro unpacked(vector, part)
{{ "" if typed else "T_from_words" }}({{ vector }}.{{ swizzles[part] }})
# endmacro

// One step of K, from a_vector0, ... and b_vector0, ... into sum0_0, ... Real sums are taken back and forth, so that each
// shares an operand with the one before, which saves reading a register.
# macro add_outer_product(rows, columns, stem="vector", by_columns=false)
# for x, lines in (("a", rows), ("b", columns))
# for line in range(lines)
    let {{ x }}{{ line }} = {{ unpacked("%s_%s%d" % (x, stem, line // per_vector), line % per_vector) }};
# endfor
# endfor
# set outer, inner = (columns, rows) if by_columns else (rows, columns)
# for line in range(outer)
# for place in (range(inner) | reverse if line % 2 and T.kind == "f" else range(inner))
    # set i, j = (place, line) if by_columns else (line, place)
    sum{{ i }}_{{ j }} = T_fma(a{{ i }}, b{{ j }}, sum{{ i }}_{{ j }});
# endfor
# endfor
# endmacro
