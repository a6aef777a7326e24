//! types: float
// The regularised incomplete gamma functions.

// The lower tail over x^a exp(-x) / gamma(a + 1).
fn T_gamma_series(a: T, x: T) -> T {
    var term = T(1);
    var sum = T(1);
    for (var n = 1; n < MOST_TERMS && !T_is_negligible(term, sum); n++) {
        term = T_multiply(term, T_divide(x, T_add(a, T_rounded_from_int32(n))));
        sum = T_add(sum, term);
    }
    return sum;
}

// The upper tail over the same, by Legendre's fraction. `gap` is `x - a`.
fn T_gamma_fraction(a: T, gap: T) -> T {
    var fraction = T_start_fraction(T_add(gap, T(1)));
    for (var n = 1; n < MOST_TERMS && !T_is_negligible(fraction.change, fraction.value); n++) {
        let count = T_rounded_from_int32(n);
        let bottom = T_add(gap, T_rounded_from_int32(2 * n + 1));
        fraction = T_extend_fraction(fraction, T_multiply(count, T_minus(a, count)), bottom);
    }
    return T_divide(a, fraction.value);
}

fn T_gamma_tail(a: T, x: T) -> T_Tail {
    let gap = T_exact_sum(x, T_negative(a));
    let deviance = T_deviance(a, gap, T_as_pair(x), T_as_pair(T(1)));
    let upper = !T_less(x, a) & !T_below(x, T(1));
    if T_is_remote(deviance) {
        return T_Tail(T(0), upper);
    }
    var factor: T;
    if T_is_central(deviance, a) {
        factor = T_central_tail(deviance.high, a, T(1), upper);
    } else {
        if upper {
            factor = T_gamma_fraction(a, gap.high);
        } else {
            factor = T_gamma_series(a, x);
        }
        factor = T_multiply(factor, T_poisson_peak(a));
    }
    return T_Tail(T_exp_times(T_pair_negative(deviance), factor), upper);
}

fn T_incomplete_gamma(a: T, x: T, upper: bool) -> T {
    let none_below = T_iszero(x) | T_isinf(a);
    let all_below = T_iszero(a) | T_isinf(x);
    if !(T_less_equal(T(0), a) & T_less_equal(T(0), x)) | (none_below & all_below) {
        return T(nan);
    }
    if none_below | all_below {
        return T_fence(T_select(T(0), T(1), all_below != upper));
    }
    if upper & T_below(a, T(1)) & T_below(x, T(1)) {
        return T_small_shape_complement(a, T(0), x, T_multiply(a, T_log(x)));
    }
    return T_tail_on_side(T_gamma_tail(a, x), upper);
}

fn T_gammainc(a: T, x: T) -> T { return T_incomplete_gamma(a, x, false); }
fn T_gammaincc(a: T, x: T) -> T { return T_incomplete_gamma(a, x, true); }
fn T_chdtrc(df: T, x: T) -> T { return T_gammaincc(T_multiply(df, T(0.5)), T_multiply(x, T(0.5))); }
