// Access to a buffer declared as `Elements<T>`, one element at a time.

# if T.itemsize >= 4
alias {{ name }}_Words = array<{{ words_type(T.itemsize) }}>;

fn {{ name }}_load(index: u32) -> T {
    return T_from_words({{ name }}[index]);
}

# if writes
fn {{ name }}_store(index: u32, value: T) {
    {{ name }}[index] = T_to_words(value);
}
# endif

# else
# set per_word = 4 // T.itemsize
alias {{ name }}_Words = array<{{ "atomic<u32>" if writes else "u32" }}>;

fn {{ name }}_load(index: u32) -> T {
    # if writes
    let word = atomicLoad(&{{ name }}[index / {{ per_word }}u]);
    # else
    let word = {{ name }}[index / {{ per_word }}u];
    # endif
    return T_from_words(word >> (index % {{ per_word }}u * {{ 8 * T.itemsize }}u));
}

# if writes
// Other threads may be writing the rest of the word, but no other may write this element.
fn {{ name }}_store(index: u32, value: T) {
    let shift = index % {{ per_word }}u * {{ 8 * T.itemsize }}u;
    let old = atomicLoad(&{{ name }}[index / {{ per_word }}u]) & ({{ 256 ** T.itemsize - 1 }}u << shift);
    atomicXor(&{{ name }}[index / {{ per_word }}u], old ^ (T_to_words(value) << shift));
}
# endif
# endif
