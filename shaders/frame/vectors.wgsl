// Access to a buffer declared as `Vectors<T, width>`: `width` elements at once, from an index that it divides.

# set nbytes = width * T.itemsize
# set chunks = (nbytes + 15) // 16
# set own = (T.itemsize + 3) // 4
alias {{ name }}_Words = array<{{ words_type(nbytes // chunks) }}>;

fn {{ name }}_load(index: u32) -> array<T, {{ width }}> {
    # for chunk in range(chunks)
    let chunk{{ chunk }} = {{ name }}[index / {{ width // chunks }}u + {{ chunk }}u];
    # endfor
    return array(
        # for lane in range(width)
        # set byte = lane * T.itemsize
        # set swizzle = "." ~ "xyzw"[byte % 16 // 4:][:own] if nbytes > 4 else ""
        T_from_words(chunk{{ byte // 16 }}{{ swizzle }}{{ " >> %du" % (byte % 4 * 8) if byte % 4 else "" }}),
        # endfor
    );
}

# if writes
fn {{ name }}_store(index: u32, values: array<T, {{ width }}>) {
    # set per_word = [4 // T.itemsize, 1] | max
    # for chunk in range(width) | batch(width // chunks)
    {{ name }}[index / {{ width // chunks }}u + {{ loop.index0 }}u] = {{ words_type(nbytes // chunks) }}(
        # for lanes in chunk | batch(per_word)
        T_to_words(values[{{ lanes[0] }}])
        # for lane in lanes[1:]
            | (T_to_words(values[{{ lane }}]) << {{ loop.index * 8 * T.itemsize }}u)
        # endfor
        ,
        # endfor
    );
    # endfor
}
# endif
