// Unsigned keys in the order of the values, which can be turned back. Every NaN comes last.

# set top = 2 ** (8 * T.itemsize - 1)
# if T.kind == "f"
// Taking away the key of -inf wraps the negative NaNs round to the top.
fn key_of(x: T) -> U {
    let flip = U_select(U({{ top }}), U({{ 2 * top - 1 }}), T_signbit(x));
    return U_subtract(U_bitwise_xor(T_to_bits(x), flip), U({{ 2 ** finfo(T).nmant - 1 }}));
}

fn value_of(key: U) -> T {
    let flipped = U_add(key, U({{ 2 ** finfo(T).nmant - 1 }}));
    return T_from_bits(U_bitwise_xor(flipped, U_select(U({{ top }}), U({{ 2 * top - 1 }}), U_less(flipped, U({{ top }})))));
}
# else
fn key_of(x: T) -> U { return U_bitwise_xor(U_from_words(T_to_words(x)), U({{ top if T.kind == "i" else 0 }})); }
fn value_of(key: U) -> T { return T_from_words(U_to_words(U_bitwise_xor(key, U({{ top if T.kind == "i" else 0 }})))); }
# endif

fn beyond() -> T { return params.fill; }
