//! types: float32
//! when: not special_values
// float32 arithmetic for a compiler that takes every number to be finite, as fast-math allows. Where an operand is not,
// or the result overflows, the answer is made from bits.

// `finite`, unless the result is NaN, or else an infinity with the top bit of `sign`.
fn T_unless_special(finite: T, invalid: bool, infinite: bool, sign: u32) -> T {
    let special = select(0x7f800000u | (sign & 0x80000000u), 0x7fc00000u, invalid);
    return bitcast<T>(select(bitcast<u32>(finite), special, invalid | infinite) | params.zero);
}

// Whether a number would overflow if it were multiplied by 2^`scale`.
fn T_overflows(x: T, scale: u32) -> bool { return (T_magnitude_bits(T_fence(x)) >> 23u) + scale >= 255u; }

fn T_add(a: T, b: T) -> T {
    let larger = select(bitcast<u32>(a), bitcast<u32>(b), T_magnitude_bits(a) < T_magnitude_bits(b));
    let invalid = T_unordered(a, b) | (T_isinf(a) & ((bitcast<u32>(a) ^ bitcast<u32>(b)) == 0x80000000u));
    let infinite = T_isinf(a) | T_isinf(b) | T_overflows(T_fence(0.5 * a) + T_fence(0.5 * b), 1u);
    return T_unless_special(a + b, invalid, infinite, larger);
}

fn T_subtract(a: T, b: T) -> T { return T_add(a, T_negative(b)); }

fn T_multiply(a: T, b: T) -> T {
    let operand_is_infinite = T_isinf(a) | T_isinf(b);
    let invalid = T_unordered(a, b) | (operand_is_infinite & (T_iszero(a) | T_iszero(b)));
    let infinite = operand_is_infinite | T_overflows(T_fence(0x1p-65f * a) * T_fence(0x1p-65f * b), 130u);
    return T_unless_special(a * b, invalid, infinite, bitcast<u32>(a) ^ bitcast<u32>(b));
}

fn T_fma(a: T, b: T, c: T) -> T {
    return select(T_add(T_multiply(a, b), c), fma(a, b, c), T_isfinite(a) & T_isfinite(b) & T_isfinite(c));
}
