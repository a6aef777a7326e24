//! types: float
// Logarithms and the inverse hyperbolic functions.

// A number as `(1 + excess) * 2^exponent`, with `1 + excess` between sqrt(1/2) and sqrt(2). Where the number's
// logarithm is infinite or NaN, so is the exponent.
struct T_Octave { excess: T, exponent: T }

// The power of two nearest a positive, normal `x`.
fn T_nearest_exponent(x: T) -> i32 {
    return bitcast<i32>(T_high_word(x) - T_high_word(T(0.70710678))) >> {{ finfo(T).nmant % 32 }}u;
}

fn T_is_positive_normal(x: T) -> bool {
    # set unit = 2 ** (finfo(T).nmant % 32)
    return T_high_word(x) - {{ unit }}u < {{ (2 * finfo(T).maxexp - 2) * unit }}u;
}

fn T_octave(x: T) -> T_Octave {
    if T_is_positive_normal(x) {
        return T_normal_octave(x, 0);
    }
    return T_any_octave(x);
}

// The octave of `x * 2^scale`.
fn T_normal_octave(x: T, scale: i32) -> T_Octave {
    let exponent = T_nearest_exponent(x);
    return T_Octave(T_minus(T_quick_ldexp(x, -exponent), T(1)), T_rounded_from_int32(exponent + scale));
}

fn T_any_octave(x: T) -> T_Octave {
    // A subnormal's bits, as an integer, count the least subnormal.
    let subnormal = T_exponent_field(x) < {{ finfo(T).minexp }};
    let lifted = T_minus(T_from_bits(U_bitwise_or(T_to_bits(x), T_to_bits(T(1)))), T(1));
    let parts = T_normal_octave(T_select(x, lifted, subnormal), select(0, {{ finfo(T).minexp }}, subnormal));
    let special = T_select(T_select(x, T(nan), T_signbit(x)), T(-inf), T_iszero(x));
    return T_Octave(parts.excess, T_select(special, parts.exponent, T_is_finite_nonzero(x) & !T_signbit(x)));
}

// The octave of `1 + x`, which is never rounded.
fn T_octave_of_successor(x: T) -> T_Octave {
    let successor = T_add(x, T(1));
    if T_high_word(successor) - 1u < T_high_word(T(1e37)) {
        let exponent = T_nearest_exponent(successor);
        let scale = T_power_of_two(-exponent);
        return T_Octave(T_fenced_fma(x, scale, T_minus(scale, T(1))), T_rounded_from_int32(exponent));
    }
    return T_any_octave(successor);
}

fn T_log_of_fraction(parts: T_Octave) -> T {
    let x = parts.excess;
    return T_fenced_fma(T_quick_multiply(x, T_log1p_polynomial(x)), x, x);
}

fn T_log_of_octave(parts: T_Octave) -> T {
    let small = T_fenced_fma(parts.exponent, T_ln2_low(), T_log_of_fraction(parts));
    return T_fenced_fma(parts.exponent, T_ln2_high(), small);
}

fn T_log(x: T) -> T { return T_log_of_octave(T_octave(x)); }
fn T_log1p(x: T) -> T { return T_select(T_log_of_octave(T_octave_of_successor(x)), x, T_is_tiny(x)); }

fn T_log2(x: T) -> T {
    let parts = T_octave(x);
    return T_fenced_fma(T_log_of_fraction(parts), T_log2_e(), parts.exponent);
}

fn T_log10(x: T) -> T {
    let parts = T_octave(x);
    let small = T_fenced_fma(T_log_of_fraction(parts), T_log10_e(), T_multiply(parts.exponent, T_log10_2_low()));
    return T_fenced_fma(parts.exponent, T_log10_2_high(), small);
}

// log(x) with ten more bits, for a positive, finite `x`. It is 2 atanh(ratio) plus the octaves.
fn T_log_as_pair(x: T) -> T_Pair {
    let parts = T_octave(x);
    let divisor = T_ordered_sum(T(2), parts.excess);
    let inverse = T_fence(T_quick_divide(T(1), divisor.high));
    let first = T_multiply(parts.excess, inverse);
    let rest = T_fma(T_quick_negative(first), divisor.low, T_residual(parts.excess, first, divisor.high));
    let ratio = T_ordered_sum(first, T_multiply(rest, inverse));

    let square = T_pair_product(ratio, ratio);
    let higher = T_fenced_fma(square.high, T_atanh_polynomial(square.high), T_two_thirds_low());
    let cubic = T_pair_product(T_pair_product(square, ratio), T_ordered_sum(T_two_thirds(), higher));

    let linear = T_ordered_sum(T_multiply(parts.exponent, T_ln2_high()), T_add(ratio.high, ratio.high));
    let sum = T_ordered_sum(linear.high, cubic.high);
    let errors = T_add(T_add(linear.low, sum.low), T_fenced_fma(T(2), ratio.low, cubic.low));
    return T_ordered_sum(sum.high, T_fenced_fma(parts.exponent, T_ln2_low(), errors));
}

fn T_logaddexp(a: T, b: T) -> T {
    let ascending = T_less(a, b);
    let larger = T_select(a, b, ascending);
    let gap = T_exact_sum(T_select(b, a, ascending), T_negative(larger));
    let result = T_add(larger, T_log1p(T_exp_of_pair(gap)));
    // The gap between equal infinities is NaN.
    return T_select(result, larger, T_isinf(larger) & !T_unordered(a, b));
}

fn T_logaddexp2(a: T, b: T) -> T {
    let ascending = T_less(a, b);
    let larger = T_select(a, b, ascending);
    let share = T_exp2(T_subtract(T_select(b, a, ascending), larger));
    let result = T_add(larger, T_select(T_multiply(T_log1p(share), T_log2_e()), T(1), T_equal(a, b)));
    return T_select(result, larger, T_isinf(larger) & !T_unordered(a, b));
}

// log1p(near), or log(2 x) where `x` is so large that `near` may have overflowed.
fn T_inverse_hyperbolic(x: T, near: T) -> T {
    let moderate = T_below(x, T(1e18));
    let parts = T_octave_of_successor(T_select(x, near, moderate));
    return T_log_of_octave(T_Octave(parts.excess, T_add(parts.exponent, T_select(T(1), T(0), moderate))));
}

fn T_asinh(x: T) -> T {
    let size = T_abs(x);
    let divisor = T_add(T(1), T_close_sqrt(T_fenced_fma(size, size, T(1))));
    let near = T_fenced_fma(size, T_close_divide(size, divisor), size);
    return T_select(T_copysign(T_inverse_hyperbolic(size, near), x), x, T_is_tiny(x));
}

fn T_acosh(x: T) -> T {
    let excess = T_minus(x, T(1));
    let near = T_add(excess, T_close_sqrt(T_fenced_fma(excess, excess, T_add(excess, excess))));
    return T_select(T_inverse_hyperbolic(x, near), T(nan), T_signbit(x) | T_below(x, T(1)));
}

fn T_atanh(x: T) -> T {
    let size = T_abs(x);
    let doubled = T_log_of_octave(T_octave_of_successor(T_divide(T_add(size, size), T_minus(T(1), size))));
    return T_select(T_multiply(doubled, T_copysign(T(0.5), x)), x, T_is_tiny(x));
}
