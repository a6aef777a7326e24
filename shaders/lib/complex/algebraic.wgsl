//! types: complex
// Modulus, division and square root, scaled so that only a result that is out of range overflows or underflows.

// The exponent field of the larger part, unbiased.
fn T_top_exponent(z: T) -> i32 { return max(R_exponent_field(z.re), R_exponent_field(z.im)); }

// An even k for which z / 2^k is near 1, and both 2^k and 2^-k are normal.
fn T_even_exponent(z: T) -> i32 { return clamp(T_top_exponent(z), {{ finfo(R).minexp }}, {{ -finfo(R).minexp }}) & -2; }

fn T_times_real(z: T, factor: R) -> T { return T(R_multiply(z.re, factor), R_multiply(z.im, factor)); }
fn T_over_real(z: T, divisor: R) -> T { return T(R_divide(z.re, divisor), R_divide(z.im, divisor)); }
fn T_times_power_of_two(z: T, k: i32) -> T { return T_times_real(z, R_power_of_two(k)); }
fn T_times_i(z: T) -> T { return T(R_negative(z.im), z.re); }
fn T_over_i(z: T) -> T { return T(z.im, R_negative(z.re)); }
fn T_iszero(z: T) -> bool { return R_iszero(z.re) & R_iszero(z.im); }

// These two are for numbers whose squares are in range.
fn T_norm(z: T) -> R { return R_add(R_multiply(z.re, z.re), R_multiply(z.im, z.im)); }
fn T_plain_abs(z: T) -> R { return R_sqrt(T_norm(z)); }

fn T_abs(z: T) -> R { return R_hypot(z.re, z.im); }

fn T_sign(z: T) -> T {
    var near = T_times_power_of_two(z, -T_even_exponent(z));
    if T_isinf(z) & !T_isnan(z) {
        let axis = T_select(T(R(0), R_sign(z.im)), T(R_sign(z.re), R(0)), R_isinf(z.re));
        near = T_select(axis, T(nan), R_isinf(z.re) & R_isinf(z.im));
    }
    return T_select(T_over_real(near, T_plain_abs(near)), T(0), T_iszero(near));
}

// The power of two that moves an operand of a division away from the ends of the range, if it is near one.
fn T_division_shift(z: T) -> i32 {
    let exponent = T_top_exponent(z);
    # set margin = 2 * finfo(R).nmant + 2
    return select(select(0, {{ margin }}, exponent < {{ finfo(R).minexp + margin }}), -1, exponent >= {{ finfo(R).maxexp - 1 }});
}

// Smith's method, with the scaling of Baudin and Smith. A real divisor divides each part exactly as reals do.
fn T_divide(dividend: T, divisor: T) -> T {
    let shifts = vec2(T_division_shift(dividend), T_division_shift(divisor));
    let upright = R_less(R_abs(divisor.re), R_abs(divisor.im));
    let a = T_times_power_of_two(T_select(dividend, T_over_i(dividend), upright), shifts.x);
    let b = T_times_power_of_two(T_select(divisor, T_over_i(divisor), upright), shifts.y);
    let ratio = R_divide(b.im, b.re);
    var cross = T_times_real(a, ratio);
    if R_exponent_field(ratio) < {{ finfo(R).minexp }} && !R_iszero(b.im) {
        // The ratio has underflowed, though its products may not.
        cross = T_times_real(T_over_real(a, b.re), b.im);
    }
    let by_zero = T_iszero(b);
    let numerator = T_select(T(R_add(a.re, cross.im), R_subtract(a.im, cross.re)), a, by_zero);
    let denominator = R_select(R_add(b.re, R_multiply(b.im, ratio)), R(0), by_zero);
    return T_times_power_of_two(T_over_real(numerator, denominator), shifts.y - shifts.x);
}

fn T_reciprocal(z: T) -> T { return T_divide(T(R_fence(R(1)), R_fence(R(0))), z); }

fn T_sqrt(z: T) -> T {
    let k = T_even_exponent(z);
    let near = T_times_power_of_two(z, -k);
    let root = R_sqrt(R_multiply(R_add(R_abs(near.re), T_plain_abs(near)), R(0.5)));
    var larger = R_multiply(root, R_power_of_two(k >> 1u));
    larger = R_select(larger, R(inf), T_isinf(z));
    var smaller = R_divide(R_abs(z.im), R_add(larger, larger));
    smaller = R_select(R_select(smaller, R(0), R_iszero(larger)), R(inf), R_isinf(z.im));
    let left = R_signbit(z.re);
    return T(R_select(larger, smaller, left), R_copysign(R_select(smaller, larger, left), z.im));
}
