//! types: float
// Exponents and sizes of floats. All is done on bits, so subnormals survive.

// The number `fraction * 2^exponent`.
struct T_Scaled { fraction: T, exponent: i32 }

// The number `significand * 2^exponent`, where the significand has exactly the dtype's precision.
struct T_Integral { significand: U, exponent: i32 }

// Orders magnitudes by their leading 32 bits, with NaN above infinity.
fn T_size(x: T) -> u32 { return T_high_word(x) & 0x7fffffffu; }

// Whether `|x| < limit`, and `low <= |x| < high`. Never for NaN. Only the leading 32 bits of the limits count.
fn T_below(x: T, limit: T) -> bool { return T_size(x) < T_size(limit); }
fn T_between(x: T, low: T, high: T) -> bool { return T_size(x) - T_size(low) < T_size(high) - T_size(low); }

// Whether a function that starts as `x + x^2 / 2` rounds to `x`.
fn T_is_tiny(x: T) -> bool { return T_below(x, T({{ 2.0 ** -(finfo(T).nmant + 2) }})); }

// Unbiased. Zeros and subnormals give one less than the least normal number does.
fn T_exponent_field(x: T) -> i32 { return i32(T_size(x) >> {{ finfo(T).nmant % 32 }}u) - {{ finfo(T).maxexp - 1 }}; }

// `x * 2^count`, where both that and `x` are normal.
fn T_quick_ldexp(x: T, count: i32) -> T {
    let step = bitcast<u32>(count) << {{ finfo(T).nmant % 32 }}u;
    return T_from_words(T_to_words(x) + {{ "vec2(0u, step)" if T.itemsize == 8 else "step" }});
}

fn T_power_of_two(exponent: i32) -> T { return T_quick_ldexp(T(1), exponent); }

fn T_is_finite_nonzero(x: T) -> bool {
    return U_less(U_subtract(T_magnitude_bits(x), U(1)), U_subtract(T_infinity_bits(), U(1)));
}

// The magnitude of a finite `x` that is not 0.
fn T_integral(x: T) -> T_Integral {
    # set width = finfo(T).nmant
    # if T.itemsize == 8
    let zeros = select(countLeadingZeros(T_size(x)), 32u + countLeadingZeros(T_to_words(x).x), T_size(x) == 0u);
    # else
    let zeros = countLeadingZeros(T_size(x));
    # endif
    let shift = max(zeros, {{ finfo(T).nexp }}u) - {{ finfo(T).nexp }}u;
    let fraction = U_bitwise_and(U_shift_left(T_to_bits(x), shift), U({{ 2 ** width - 1 }}));
    let exponent = max(T_exponent_field(x), {{ finfo(T).minexp }}) - i32(shift) - {{ width }};
    return T_Integral(U_bitwise_or(fraction, U({{ 2 ** width }})), exponent);
}

// Rounds to even below the normal range, and gives infinity above it.
fn T_from_integral(x: T_Integral) -> T {
    # set width = finfo(T).nmant
    let field = x.exponent + {{ width - finfo(T).minexp }};
    let dropped = u32(clamp(-field, 0, {{ width + 2 }}));
    let doubled = U_shift_left(x.significand, 1u);
    let odd = U_bitwise_and(U_shift_right(x.significand, dropped), U(1));
    let bias = U_add(U_subtract(U_shift_left(U(1), dropped), U(1)), odd);
    let kept = U_shift_right(U_add(doubled, bias), dropped + 1u);
    let bits = U_add(U_shift_left(U_from_uint32(u32(max(field, 0))), {{ width }}u), kept);
    return T_from_bits(U_select(bits, T_infinity_bits(), field > {{ 2 * finfo(T).maxexp - 3 }}));
}

// As in C: the fraction's magnitude is in [0.5, 1), and zeros, infinities and NaN come back with the exponent 0.
fn T_frexp(x: T) -> T_Scaled {
    let parts = T_integral(x);
    let fraction = T_from_bits(U_add(parts.significand, U({{ (finfo(T).maxexp - 3) * 2 ** finfo(T).nmant }})));
    let ordinary = T_is_finite_nonzero(x);
    let exponent = select(0, parts.exponent + {{ finfo(T).nmant + 1 }}, ordinary);
    return T_Scaled(T_select(x, T_copysign(fraction, x), ordinary), exponent);
}

// `x * 2^count`, correctly rounded, for any `x` and `|count| < 2^30`.
fn T_ldexp(x: T, count: i32) -> T {
    let parts = T_integral(x);
    let magnitude = T_from_integral(T_Integral(parts.significand, parts.exponent + count));
    return T_select(x, T_copysign(magnitude, x), T_is_finite_nonzero(x));
}

fn T_frexp_fraction(x: T) -> T { return T_frexp(x).fraction; }
fn T_frexp_exponent(x: T) -> int32 { return T_frexp(x).exponent; }

// `ldexp` for a count that is a whole float of any size.
fn T_times_power_of_two(x: T, count: T) -> T {
    return T_fence(T_ldexp(x, int32_from_T(T_select(T_copysign(T(4096), count), count, T_below(count, T(4096))))));
}

// A whole number, both as a float and as the low 32 bits of an integer (22 bits for float32).
struct T_Whole { value: T, low_bits: i32 }

// The whole number nearest `x * factor`. At the size of `shift`, floats are one apart.
fn T_nearest_whole(x: T, factor: T) -> T_Whole {
    let shift = T({{ 3 * 2 ** (finfo(T).nmant - 1) }});
    let shifted = T_fenced_fma(x, factor, shift);
    let low_bits = uint32_from_U(T_to_bits(shifted)) - uint32_from_U(T_to_bits(shift));
    return T_Whole(T_minus(shifted, shift), bitcast<i32>(low_bits));
}
