// The state of min and max of floats: a key, which takes far fewer instructions to compare. Keys are in the order of
// the numbers, but turned so far that the NaNs of both signs lie at the winning end.

# set sign = 2 ** (8 * T.itemsize - 1)
# set nans = 2 ** finfo(T).nmant - 1
# set turn, back = ("add", "subtract") if reducer == "min" else ("subtract", "add")
alias State = U;

fn identity() -> State { return U({{ 2 * sign - 1 if reducer == "min" else 0 }}); }

fn lift(value: T, index: u32, origin: T) -> State {
    let negative = bitcast<u32>(bitcast<i32>(T_high_word(value)) >> 31u);
    let flips = U_from_words({{ "vec2(negative, negative | 0x80000000u)" if T.itemsize == 8 else "negative | 0x80000000u" }});
    return U_{{ turn }}(U_bitwise_xor(T_to_bits(value), flips), U({{ nans }}));
}

fn merge(a: State, b: State) -> State {
    # if T.itemsize == 4
    return {{ reducer }}(a, b);
    # else
    return U_{{ reducer }}imum(a, b);
    # endif
}

fn finish(total: State) -> O {
    let key = U_{{ back }}(total, U({{ nans }}));
    return T_from_bits(U_bitwise_xor(key, U_select(U({{ sign }}), U({{ 2 * sign - 1 }}), U_less(key, U({{ sign }})))));
}
