//! types: float
// Comparisons, signs and rounding of floats, made on their bits: the built-in forms mishandle NaN and subnormals.

fn T_from_words(words: {{ words_type(T.itemsize) }}) -> T { return T_from_bits(U_from_words(words)); }
fn T_to_words(x: T) -> {{ words_type(T.itemsize) }} { return U_to_words(T_to_bits(x)); }

// The word that holds the sign, the exponent and the top of the fraction.
fn T_high_word(x: T) -> u32 { return T_to_words(x){{ ".y" if T.itemsize == 8 else "" }}; }

fn T_magnitude_bits(x: T) -> U { return U_bitwise_and(T_to_bits(x), U({{ 2 ** (8 * T.itemsize - 1) - 1 }})); }
fn T_infinity_bits() -> U { return U({{ (2 * finfo(T).maxexp - 1) * 2 ** finfo(T).nmant }}); }

fn T_isnan(x: T) -> bool { return U_less(T_infinity_bits(), T_magnitude_bits(x)); }
fn T_isinf(x: T) -> bool { return U_equal(T_magnitude_bits(x), T_infinity_bits()); }
fn T_isfinite(x: T) -> bool { return U_less(T_magnitude_bits(x), T_infinity_bits()); }
fn T_iszero(x: T) -> bool { return U_equal(T_magnitude_bits(x), U(0)); }
fn T_signbit(x: T) -> bool { return T_high_word(x) >= 0x80000000u; }

// Negates `x` if `flip`. Hidden from the compiler, which would fold `-x + x` to 0.
fn T_flip_sign(x: T, flip: bool) -> T {
    let sign = select(0u, 0x80000000u | params.zero, flip);
    return T_from_words(T_to_words(x) ^ {{ "vec2(0u, sign)" if T.itemsize == 8 else "sign" }});
}

fn T_negative(x: T) -> T { return T_flip_sign(x, true); }
fn T_abs(x: T) -> T { return T_from_bits(T_magnitude_bits(x)); }
fn T_fabs(x: T) -> T { return T_abs(x); }

fn T_copysign(x: T, sign: T) -> T {
    let bit = T_high_word(sign) & (0x80000000u | params.zero);
    return T_from_words(T_to_words(T_abs(x)) | {{ "vec2(0u, bit)" if T.itemsize == 8 else "bit" }});
}

// An unsigned key in the order of the numbers, the same for both zeros.
fn T_order(x: T) -> U {
    let magnitude = T_magnitude_bits(x);
    return U_add(U({{ 2 ** (8 * T.itemsize - 1) }}), U_select(magnitude, U_negative(magnitude), T_signbit(x)));
}

fn T_unordered(a: T, b: T) -> bool { return T_isnan(a) | T_isnan(b); }
fn T_equal(a: T, b: T) -> bool { return U_equal(T_order(a), T_order(b)) & !T_isnan(a); }
fn T_less(a: T, b: T) -> bool { return U_less(T_order(a), T_order(b)) & !T_unordered(a, b); }
fn T_less_equal(a: T, b: T) -> bool { return !U_less(T_order(b), T_order(a)) & !T_unordered(a, b); }

fn T_sign(x: T) -> T {
    return T_fence(T_select(T_select(T_copysign(T(1), x), x, T_isnan(x)), T(0), T_iszero(x)));
}

fn T_heaviside(x: T, at_zero: T) -> T {
    return T_fence(T_select(T_select(T_select(T(1), T(0), T_signbit(x)), x, T_isnan(x)), at_zero, T_iszero(x)));
}

fn T_reciprocal(x: T) -> T { return T_divide(T_fence(T(1)), x); }

fn T_trunc(x: T) -> T {
    let exponent = i32((T_high_word(x) & 0x7fffffffu) >> {{ finfo(T).nmant % 32 }}u) - {{ finfo(T).maxexp - 1 }};
    let dropped = select(u32(max({{ finfo(T).nmant }} - exponent, 0)), {{ 8 * T.itemsize - 1 }}u, exponent < 0);
    return T_from_bits(U_shift_left(U_shift_right(T_to_bits(x), dropped), dropped));
}

// Rounds away from zero if `away`, and toward it otherwise.
fn T_round_directed(x: T, away: bool) -> T {
    let whole = T_trunc(x);
    let step = away & U_not_equal(T_to_bits(whole), T_to_bits(x));
    return T_select(whole, T_add(whole, T_copysign(T(1), x)), step);
}

fn T_floor(x: T) -> T { return T_round_directed(x, T_signbit(x)); }
fn T_ceil(x: T) -> T { return T_round_directed(x, !T_signbit(x)); }

// To even. At the size of `shift`, floats are one apart.
fn T_round(x: T) -> T {
    let shift = T({{ 2 ** finfo(T).nmant }});
    let rounded = T_copysign(T_subtract(T_add(T_abs(x), shift), shift), x);
    return T_select(x, rounded, U_less(T_magnitude_bits(x), T_to_bits(shift)));
}

fn T_nextafter(x: T, toward: T) -> T {
    if T_unordered(x, toward) {
        return T(nan);
    }
    if T_equal(x, toward) {
        return toward;
    }
    if T_iszero(x) {
        return T_flip_sign(T_from_bits(U(1)), T_signbit(toward));
    }
    let bits = T_to_bits(x);
    return T_from_bits(U_select(U_subtract(bits, U(1)), U_add(bits, U(1)), T_less(x, toward) != T_signbit(x)));
}
