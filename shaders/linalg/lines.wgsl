// Passes a line of `each` values between registers and `lines`, an array of 16-byte vectors in workgroup memory.

# set per_vector = 16 // T.itemsize

// Writes the variables `name`0, `name`1, ..., with `first` in place of the first.
# macro publish(start, name, first)
# for indices in range(each) | batch(per_vector, 0)
    lines[{{ start }} + {{ loop.index0 }}u] = vec4<u32>(
        # for i in indices
        T_to_words({{ name ~ i if i else first }}),
        # endfor
    );
# endfor
# endmacro

# macro part_of(vector, part)
T_from_words({{ vector }}.{{ "xyzw"[part * 4 // per_vector:][:4 // per_vector] }})
# endmacro

// Declares `name`0, `name`1, ...
# macro receive(start, name)
# for indices in range(each) | batch(per_vector)
    let {{ name }}_words{{ indices[0] }} = lines[{{ start }} + {{ loop.index0 }}u];
    # for i in indices
    let {{ name }}{{ i }} = {{ part_of(name ~ "_words" ~ indices[0], loop.index0) }};
    # endfor
# endfor
# endmacro
