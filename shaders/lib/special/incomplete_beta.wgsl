//! types: float
// The regularised incomplete beta function. Throughout, `y` is 1 - x.

// The lower tail over x^a y^b (a + b) / (a b beta(a, b)), by the fraction of DiDonato and Morris. It takes `shortfall`,
// which is `a y - b x`, ready made, so that nothing in it cancels when a shape is large.
fn T_beta_fraction(a: T, b: T, x: T, y: T, shortfall: T) -> T {
    let start = T_add(shortfall, T(1));
    var fraction = T_start_fraction(start);
    for (var n = 1; n < MOST_TERMS && !T_is_negligible(fraction.change, fraction.value); n++) {
        let count = T_rounded_from_int32(n);
        let before = T_add(a, T_rounded_from_int32(n - 1));
        let inverse = T_divide(T(1), T_add(before, count));
        let load = T_multiply(T_multiply(T_minus(b, count), x), count);
        let first = T_select(T_multiply(before, inverse), T(1), n == 1);
        let top = T_multiply(T_multiply(first, T_multiply(T_multiply(T_add(before, b), x), inverse)), load);
        let share = T_divide(T_add(a, count), T_add(a, T_rounded_from_int32(2 * n + 1)));
        let bottom = T_fenced_fma(share, T_fenced_fma(count, T_add(y, T(1)), start), T_fenced_fma(load, inverse, count));
        fraction = T_extend_fraction(fraction, top, bottom);
    }
    // The smaller factor over the sum could underflow.
    let next = T_add(a, T(1));
    return T_multiply(T_divide(T_maximum(next, b), T_add(a, b)), T_divide(T_minimum(next, b), fraction.value));
}

// `near_zero` asks for the lower tail, even above the mean.
fn T_beta_tail(a: T, b: T, x: T, y: T_Pair, near_zero: bool) -> T_Tail {
    let total = T_exact_sum(a, b);
    let gap = T_pair_sum(T_exact_product(b, x), T_pair_negative(T_pair_times(y, a)));
    let upper = !T_signbit(gap.high) & !near_zero;
    // Loops, here and below, keep one copy of a long function in the kernel.
    var deviance = T_as_pair(T(0));
    for (var side = 0; side < 2; side++) {
        let second = side == 1;
        let own_gap = T_Pair(T_flip_sign(gap.high, second), T_flip_sign(gap.low, second));
        let share = T_Pair(T_select(x, y.high, second), T_select(T(0), y.low, second));
        deviance = T_pair_sum(deviance, T_deviance(T_select(a, b, second), own_gap, share, total));
    }
    if T_is_remote(deviance) {
        return T_Tail(T(0), upper);
    }
    let own = T_select(a, b, upper);
    let other = T_select(b, a, upper);
    let shape = T_multiply(T_minimum(a, b), T_divide(T_maximum(a, b), total.high));
    var factor: T;
    if T_is_central(deviance, shape) {
        factor = T_central_tail(deviance.high, shape, T_divide(T_minus(b, a), total.high), upper);
    } else {
        let shortfall = T_flip_sign(gap.high, !upper);
        factor = T_beta_fraction(own, other, T_select(x, y.high, upper), T_select(y.high, x, upper), shortfall);
        for (var term = 0; term < 3; term++) {
            let peak = T_poisson_peak(T_select(T_select(b, a, term == 1), total.high, term == 0));
            factor = T_select(T_multiply(factor, peak), T_divide(factor, peak), term == 0);
        }
    }
    return T_Tail(T_exp_times(T_pair_negative(deviance), factor), upper);
}

// For a small `b` and `y`, where the upper tail may be nearly all.
fn T_beta_near_one(a: T, b: T, y: T) -> T {
    let small = T_below(a, T(1));
    let shifted = T_select(a, T_add(a, T(1)), small);
    var logarithm = T_fenced_fma(b, T_log(T_multiply(y, T_add(shifted, b))), T_gammaln_growth(shifted, b));
    if small {
        logarithm = T_minus(logarithm, T_log1p(T_divide(b, a)));
    }
    return T_small_shape_complement(b, y, T_multiply(a, y), logarithm);
}

fn T_incomplete_beta(first: T, second: T, point: T, complement: bool) -> T {
    let all_at_zero = T_iszero(first) | T_isinf(second);
    let all_at_one = T_iszero(second) | T_isinf(first);
    let in_domain = T_less_equal(T(0), first) & T_less_equal(T(0), second)
        & T_less_equal(T(0), point) & T_less_equal(point, T(1));
    if !in_domain | (all_at_zero & all_at_one) {
        return T(nan);
    }
    let rest = T_subtract(T(1), point);
    if all_at_zero | all_at_one | T_iszero(point) | T_iszero(rest) {
        return T_fence(T_select(T(0), T(1), (T_iszero(rest) | (all_at_zero & !T_iszero(point))) != complement));
    }
    // In the upper half `rest` is exact, and the upper tail is the lower one of the mirrored distribution.
    let mirrored = complement & !T_below(point, T(0.5));
    let upper = complement & !mirrored;
    let a = T_select(first, second, mirrored);
    // NVIDIA's driver flushes the reciprocal of so large a shape to zero. Here only its product with the point matters.
    let is_vast = T_less(T({{ 2.0 ** (finfo(T).maxexp - 16) }}), second) & T_less(point, T({{ 2.0 ** (64 - finfo(T).maxexp) }}))
        & T_less(first, T({{ 2.0 ** 32 }}));
    let octaves = select(0, 16, is_vast);
    let b = T_select(T_ldexp(second, -octaves), first, mirrored);
    let x = T_select(T_ldexp(point, octaves), rest, mirrored);
    let y = T_ordered_sum(T(1), T_negative(x));
    let lower_half = T_below(x, T(0.5));
    let near_zero = lower_half & T_below(a, T(1)) & T_below(T_multiply(b, x), T(1));
    let near_one = !lower_half & T_below(b, T(1)) & T_below(T_multiply(a, y.high), T(1));
    if select(near_one, near_zero, upper) {
        return T_beta_near_one(T_select(a, b, upper), T_select(b, a, upper), T_select(y.high, x, upper));
    }
    // Shapes whose sum overflows make a step, and so do their halves.
    let scale = T_select(T(0.5), T(1), T_isfinite(T_add(a, b)));
    return T_tail_on_side(T_beta_tail(T_multiply(a, scale), T_multiply(b, scale), x, y, near_zero), upper);
}

fn T_betainc(a: T, b: T, x: T) -> T { return T_incomplete_beta(a, b, x, false); }
fn T_betaincc(a: T, b: T, x: T) -> T { return T_incomplete_beta(a, b, x, true); }

// Of `df / (t^2 + df)` and 1 less that, it passes on the smaller: the other rounds to 1 for large samples.
fn T_stdtr(df: T, t: T) -> T {
    if !T_less(T(0), df) {
        return T(nan);
    }
    // From here on the distribution is the normal one, to within rounding.
    let freedom = T_minimum(df, T({{ 2.0 ** (finfo(T).nmant + 24) }}));
    let half = T_multiply(freedom, T(0.5));
    // Far out, the tail falls as t^-df. So `t` is brought in by whole octaves, before its square or the share is lost.
    let octaves = max(T_exponent_field(t) - (T_exponent_field(freedom) >> 1u) - 32, 0);
    let near = T_ldexp(t, -octaves);
    let square = T_multiply(near, near);
    let central = T_less(square, freedom);
    let share = T_divide(T_select(freedom, square, central), T_add(square, freedom));
    let both = T_incomplete_beta(T_select(half, T(0.5), central), T_select(T(0.5), half, central), share, central);
    let steps = T_rounded_from_int32(-octaves);
    let shrinkage = T_ordered_sum(T_multiply(steps, T_ln2_high()), T_multiply(steps, T_ln2_low()));
    let tail = T_exp_times(T_pair_times(shrinkage, freedom), T_multiply(both, T(0.5)));
    return T_select(T_subtract(T(1), tail), tail, T_signbit(t));
}
