//! types: float
// The exponential and the hyperbolic functions.

// exp(x) as `(1 + excess) * 2^exponent`, with the excess between -0.3 and 0.42.
struct T_Exponential { excess: T, exponent: i32 }

// `x - whole * ln(2)` as `high + low`, of which `high` is exact.
fn T_less_ln2_times(x: T, whole: T) -> T_Pair {
    let negated = T_quick_negative(whole);
    return T_Pair(T_fenced_fma(negated, T_ln2_high(), x), T_multiply(negated, T_ln2_low()));
}

// Meaningless unless `|x|` is below 177 in float32, or 1419 in float64.
fn T_exponential(x: T) -> T_Exponential {
    let whole = T_nearest_whole(x, T_log2_e());
    let rest = T_fma(T_quick_negative(whole.value), T_ln2_low(), T_less_ln2_times(x, whole.value).high);
    return T_Exponential(T_fenced_fma(T_quick_multiply(rest, rest), T_expm1_polynomial(rest), rest), whole.low_bits);
}

// Whether exp(x) and exp(-x) are both normal.
fn T_exp_is_normal(x: T) -> bool { return T_below(x, T({{ 87 if T.itemsize == 4 else 708 }})); }

// Finishes exp(x), or a small multiple of it, from `fraction * 2^exponent` with the fraction in [0.5, 2).
fn T_scale_exponential(x: T, fraction: T, exponent: i32) -> T {
    if T_exp_is_normal(x) {
        return T_quick_ldexp(fraction, exponent);
    }
    return T_extreme_exponential(x, fraction, exponent);
}

fn T_extreme_exponential(x: T, fraction: T, exponent: i32) -> T {
    # set width = finfo(T).nmant
    let significand = U_bitwise_or(U_bitwise_and(T_to_bits(fraction), U({{ 2 ** width - 1 }})), U({{ 2 ** width }}));
    let scaled = T_from_integral(T_Integral(significand, exponent + T_exponent_field(fraction) - {{ width }}));
    let limit = T_select(T_select(T(inf), T(0), T_signbit(x)), x, T_isnan(x));
    return T_select(limit, scaled, T_below(x, T({{ 128 if T.itemsize == 4 else 1024 }})));
}

fn T_exp(x: T) -> T {
    let parts = T_exponential(x);
    return T_scale_exponential(x, T_add(T(1), parts.excess), parts.exponent);
}

// Exact for whole numbers.
fn T_exp2(x: T) -> T {
    let whole = T_nearest_whole(x, T(1));
    let rest = T_multiply(T_minus(x, whole.value), T(0.6931471805599453));
    let excess = T_fenced_fma(T_quick_multiply(rest, rest), T_expm1_polynomial(rest), rest);
    let limit = T_select(T_select(T(inf), T(0), T_signbit(x)), x, T_isnan(x));
    return T_fence(T_select(limit, T_ldexp(T_add(T(1), excess), whole.low_bits), T_below(x, T(2048))));
}

// exp(x.high + x.low), within 0.8 ulp. Where `x.high` alone decides the result, `x.low` may be anything.
fn T_exp_of_pair(x: T_Pair) -> T {
    let whole = T_nearest_whole(x.high, T_log2_e());
    let reduced = T_less_ln2_times(x.high, whole.value);
    let rest = T_exact_sum(reduced.high, T_add(reduced.low, x.low));
    let head = T_ordered_sum(T(1), rest.high);
    let small = T_fenced_fma(rest.low, head.high, head.low);
    let tail = T_fenced_fma(T_multiply(rest.high, rest.high), T_expm1_polynomial(rest.high), small);
    return T_scale_exponential(x.high, T_add(head.high, tail), whole.low_bits);
}

// exp(x) - 1, where exp(x) is normal.
fn T_less_one(parts: T_Exponential) -> T {
    let scale = T_power_of_two(parts.exponent);
    return T_fenced_fma(scale, parts.excess, T_minus(scale, T(1)));
}

fn T_expm1(x: T) -> T {
    let parts = T_exponential(x);
    if T_exp_is_normal(x) {
        return T_select(T_less_one(parts), x, T_is_tiny(x));
    }
    return T_minus(T_extreme_exponential(x, T_add(T(1), parts.excess), parts.exponent), T(1));
}

fn T_sinh(x: T) -> T {
    let size = T_abs(x);
    let parts = T_exponential(size);
    if T_below(x, T(64)) {
        let grown = T_less_one(parts);
        let doubled = T_add(grown, T_close_divide(grown, T_add(grown, T(1))));
        return T_select(T_multiply(doubled, T_copysign(T(0.5), x)), x, T_is_tiny(x));
    }
    return T_copysign(T_extreme_exponential(size, T_add(T(1), parts.excess), parts.exponent - 1), x);
}

fn T_cosh(x: T) -> T {
    let size = T_abs(x);
    let parts = T_exponential(size);
    let fraction = T_add(T(1), parts.excess);
    if T_below(x, T(64)) {
        let half = T_quick_ldexp(fraction, parts.exponent - 1);
        return T_add(half, T_close_divide(T(0.25), half));
    }
    return T_extreme_exponential(size, fraction, parts.exponent - 1);
}

fn T_tanh(x: T) -> T {
    // From 20 on the result is 1.
    let size = T_from_bits(U_minimum(T_magnitude_bits(x), T_to_bits(T(20))));
    let grown = T_less_one(T_exponential(T_quick_add(size, size)));
    let result = T_copysign(T_close_divide(grown, T_add(grown, T(2))), x);
    return T_fence(T_select(result, x, T_is_tiny(x) | T_isnan(x)));
}
