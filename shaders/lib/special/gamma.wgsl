//! types: float
// The gamma function, its logarithm and derivative, and the logarithm of the beta function.

fn T_is_gamma_pole(x: T) -> bool { return T_less_equal(x, T(0)) & T_is_whole(x); }

// The sine and cosine of pi x, with `x` reduced exactly.
fn T_sincos_pi(x: T) -> T_SinCos {
    let within_turn = T_minus(x, T_multiply(T_trunc(T_multiply(x, T(0.5))), T(2)));
    let quarters = T_nearest_whole(within_turn, T(2));
    let small = T_small_sincos(T_multiply(T_fenced_fma(quarters.value, T(-0.5), within_turn), T_pi()));
    let turns = bitcast<u32>(quarters.low_bits);
    return T_SinCos(T_fence(T_turned_sine(small, turns)), T_fence(T_turned_sine(small, turns + 1u)));
}

// What Stirling's formula lacks of gammaln(x), for `x` from 1 on.
fn T_stirling_rest(x: T) -> T {
    let inverse = T_divide(T(1), x);
    return T_multiply(inverse, T_stirling_polynomial(T_minus(inverse, T(0.5))));
}

// gamma(x) as exp(logarithm) times `product`, or over it if `inverted`.
struct T_ShiftedGamma { logarithm: T, product: T, inverted: bool }

// Steps from 2 to `x`, which must be small. Whole numbers come out exact.
fn T_shifted_gamma(x: T) -> T_ShiftedGamma {
    let whole = T_nearest_whole(x, T(1));
    let rest = T_minus(x, whole.value);
    var product = T(1);
    for (var step = min(whole.low_bits, 2); step < max(whole.low_bits, 2); step++) {
        product = T_multiply(product, T_add(rest, T_rounded_from_int32(step)));
    }
    return T_ShiftedGamma(T_multiply(rest, T_gammaln_polynomial(rest)), product, whole.low_bits < 2);
}

// gamma(x) gamma(-x).
fn T_gamma_reflection(x: T) -> T { return T_divide(T_negative(T_pi()), T_multiply(x, T_sincos_pi(x).sin)); }

fn T_gamma(x: T) -> T {
    if T_iszero(x) | T_isnan(x) | T_is_gamma_pole(x) {
        return T_select(T(nan), T_copysign(T(inf), x), T_iszero(x));
    }
    if T_below(x, T(24)) {
        let parts = T_shifted_gamma(x);
        let base = T_exp(parts.logarithm);
        return T_select(T_multiply(base, parts.product), T_divide(base, parts.product), parts.inverted);
    }
    // Past 256 the result is 0 or infinite.
    let size = T_select(T(256), T_abs(x), T_below(x, T(256)));
    let power = T_pair_times(T_log_as_pair(size), T_minus(size, T(0.5)));
    var logarithm = T_pair_sum(power, T_ordered_sum(T_negative(size), T_stirling_rest(size)));
    var factor = T_root_two_pi();
    if T_signbit(x) {
        logarithm = T_pair_negative(logarithm);
        factor = T_divide(T_gamma_reflection(x), factor);
    }
    return T_exp_times(logarithm, factor);
}

fn T_gammaln(x: T) -> T {
    let near = T_below(x, T(8));
    var parts = T_ShiftedGamma(T(0), T_abs(x), false);
    if near {
        parts = T_shifted_gamma(x);
    }
    let logarithm = T_log(T_abs(parts.product));
    var result = T_add(parts.logarithm, T_flip_sign(logarithm, parts.inverted));
    if !near {
        let rest = T_add(T_stirling_rest(T_abs(x)), T_minus(T_log_root_two_pi(), T(0.5)));
        result = T_fenced_fma(T_minus(T_abs(x), T(0.5)), T_minus(logarithm, T(1)), rest);
        if T_signbit(x) {
            result = T_minus(T_log(T_abs(T_gamma_reflection(x))), result);
        }
    }
    return T_select(T_select(result, T(inf), T_is_gamma_pole(x)), x, T_isinf(x));
}

// gammaln(1 + x) for `x` from 0 to 1, without rounding the sum.
fn T_gammaln_of_successor(x: T) -> T {
    let lower = T_below(x, T(0.5));
    let rest = T_select(T_minus(x, T(1)), x, lower);
    return T_minus(T_multiply(rest, T_gammaln_polynomial(rest)), T_select(T(0), T_log1p(x), lower));
}

fn T_digamma(x: T) -> T {
    if T_is_gamma_pole(x) {
        return T_select(T(nan), T_copysign(T(inf), T_negative(x)), T_iszero(x));
    }
    let size = T_abs(x);
    var result: T;
    if T_below(x, T(8)) {
        // Steps from between 1 and 2, summing the reciprocals over a common denominator.
        let whole = T_trunc(size);
        let rest = T_minus(size, whole);
        let steps = int32_truncated_from_T(whole);
        var top = T(0);
        var bottom = T(1);
        for (var step = min(steps, 1); step < max(steps, 1); step++) {
            let term = T_add(rest, T_rounded_from_int32(step));
            top = T_fenced_fma(top, term, bottom);
            bottom = T_multiply(bottom, term);
        }
        let from_root = T_minus(T_minus(rest, T_minus(T_digamma_root(), T(1))), T_digamma_root_low());
        let base = T_multiply(from_root, T_digamma_near_polynomial(T_minus(rest, T(0.5))));
        // Of a negative `x` this must be digamma(1 - x), which lacks the one step down.
        let sum = T_divide(top, bottom);
        result = T_add(base, T_select(sum, T_select(T_negative(sum), T(0), T_signbit(x)), steps == 0));
    } else {
        let inverse = T_divide(T(1), size);
        let series = T_fenced_fma(inverse, T_digamma_far_polynomial(T_multiply(inverse, inverse)), T(0.5));
        result = T_minus(T_log(size), T_multiply(inverse, series));
    }
    if T_signbit(x) {
        let angle = T_sincos_pi(x);
        let last_step = T_select(T_divide(T(1), size), T(0), T_below(x, T(1)));
        result = T_minus(T_add(result, last_step), T_divide(T_multiply(angle.cos, T_pi()), angle.sin));
    }
    return result;
}

// gammaln(x + step) - gammaln(x) - step log(x + step), with an error that is small beside `step`. Neither `x` nor
// `x + step` is below 1.
fn T_gammaln_growth(x: T, step: T) -> T {
    let one = T_divide(T(1), x);
    let other = T_divide(T(1), T_add(x, step));
    // Stirling's rest at `one`, and its divided difference between the two.
    var terms = T_stirling_terms();
    var value = T(0);
    var slope = T(0);
    for (var index = 0; index < T_STIRLING_TERMS; index++) {
        slope = T_fma(slope, T_minus(other, T(0.5)), value);
        value = T_fma(value, T_minus(one, T(0.5)), terms[index]);
    }
    let ratio = T_divide(step, x);
    let change = T_multiply(T_multiply(ratio, other), T_fenced_fma(slope, other, value));
    let growth = T_minus(T_multiply(T_minus(x, T(0.5)), T_log1p(ratio)), step);
    // A ratio that has underflowed no longer gives `step` back.
    return T_minus(T_select(growth, T_multiply(ratio, T(-0.5)), T_is_tiny(ratio)), change);
}

fn T_betaln(first: T, second: T) -> T {
    var a = T_minimum(first, second);
    var b = T_maximum(first, second);
    if T_is_gamma_pole(first) | T_is_gamma_pole(second) {
        // The pole cancels only against one of gamma(a + b). As in SciPy, it wins over NaN and past 32 bits.
        let is_near = T_less_equal(T(-2147483648), a);
        a = T_minus(T(1), T_add(a, b));
        if !(is_near & T_less(T(0), b) & T_is_whole(b) & T_less(T(0), a) & T_is_whole(a) & T_isfinite(a)) {
            return T(inf);
        }
        let larger = T_maximum(a, b);
        a = T_minimum(a, b);
        b = larger;
    }
    if T_isinf(b) & T_isfinite(a) {
        return T_negative(T_copysign(b, a));
    }
    var result = T(0);
    let sum = T_exact_sum(a, b);
    if T_less(a, T(0)) & T_less(sum.high, T(0.5)) {
        // Reflects gamma(a) and gamma(a + b). The distance from a pole must not suffer the rounding of the sum.
        let distance = T_add(T_minus(sum.high, T_round(sum.high)), sum.low);
        result = T_minus(T_log(T_abs(T_sincos_pi(distance).sin)), T_log(T_abs(T_sincos_pi(a).sin)));
        let reflected = T_minus(T(1), sum.high);
        a = T_minimum(b, reflected);
        b = T_maximum(b, reflected);
    }
    let total = T_add(a, b);
    let apart = T_less(T(4), b) & T_less(T(4), total);
    if apart {
        result = T_minus(result, T_gammaln_growth(b, a));
        if T_less(T(8), a) {
            // Stirling's formula for gammaln(a), so that its a log(a) need not cancel.
            let power = T_multiply(a, T_add(T_log1p(T_divide(b, a)), T(1)));
            let rest = T_fenced_fma(T_log(a), T(-0.5), T_add(T_stirling_rest(a), T_log_root_two_pi()));
            return T_add(T_minus(result, power), rest);
        }
        result = T_minus(result, T_multiply(a, T_log(total)));
    }
    for (var term = 0; term < select(3, 1, apart); term++) {
        let x = T_select(T_select(total, b, term == 1), a, term == 0);
        result = T_add(result, T_flip_sign(T_gammaln(x), term == 2));
    }
    return result;
}
