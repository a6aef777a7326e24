//! types: float
// What the incomplete gamma and beta functions share. The gamma distribution is the limit of the beta distribution
// in which one shape is infinite.

// No series or fraction here needs half as many terms.
const MOST_TERMS = 400;

// The probability on one side of a point.
struct T_Tail { value: T, upper: bool }

fn T_tail_on_side(tail: T_Tail, upper: bool) -> T {
    let value = T_minimum(tail.value, T(1));
    return T_select(T_minus(T(1), value), value, tail.upper == upper);
}

// Whether `term` no longer changes `sum`, with room for the terms after it. True of NaN.
fn T_is_negligible(term: T, sum: T) -> bool {
    return !T_less(T_multiply(T_abs(sum), T({{ 2.0 ** -(finfo(T).nmant + 4) }})), T_abs(term));
}

// a^a exp(-a) / gamma(a + 1), which falls gently from 1.
fn T_poisson_peak(a: T) -> T {
    var shape = a;
    var step = T(0);
    if T_below(a, T(1)) {
        shape = T_add(a, T(1));
        step = T_minus(T(1), T_multiply(a, T_log(T_divide(shape, T_maximum(a, T(1e-30))))));
    }
    return T_divide(T_exp(T_minus(step, T_stirling_rest(shape))), T_multiply(T_sqrt(shape), T_root_two_pi()));
}

fn T_pair_frexp(x: T_Pair, exponent: ptr<function, i32>) -> T_Pair {
    let parts = T_frexp(x.high);
    *exponent += parts.exponent;
    return T_Pair(parts.fraction, T_ldexp(x.low, -parts.exponent));
}

// `gap - shape * log(1 + gap / shape)`, where `shape + gap` is `share * total`: how far below its peak the density's
// logarithm lies. If that overflows, the result is infinite or NaN.
fn T_deviance(shape: T, gap: T_Pair, share: T_Pair, total: T_Pair) -> T_Pair {
    var lead = gap;
    var rest: T_Pair;
    if T_below(gap.high, T_multiply(shape, T(0.03125))) {
        // The logarithm is 2 atanh(ratio), whose first term cancels against the gap.
        let half = T_Pair(T_multiply(gap.high, T(0.5)), T_multiply(gap.low, T(0.5)));
        let ratio = T_pair_quotient(half, T_pair_sum(T_as_pair(shape), half));
        let square = T_multiply(ratio.high, ratio.high);
        lead = T_pair_product(gap, ratio);
        let series = T_fenced_fma(square, T_atanh_polynomial(square), T_two_thirds());
        rest = T_as_pair(T_multiply(T_multiply(T_multiply(shape, ratio.high), square), series));
    } else {
        // The quotient may be out of range, so most of its exponent stays apart.
        let divisor = T_frexp(shape);
        var exponent = -divisor.exponent;
        let product = T_pair_product(T_pair_frexp(share, &exponent), T_pair_frexp(total, &exponent));
        let quotient = T_pair_quotient(product, T_as_pair(divisor.fraction));
        let kept = clamp(exponent, -64, 64);
        let octaves = T_rounded_from_int32(exponent - kept);
        let small = T_fenced_fma(octaves, T_ln2_low(), T_fence(T_quick_divide(quotient.low, quotient.high)));
        let logarithm = T_log_as_pair(T_quick_ldexp(quotient.high, kept));
        rest = T_pair_times(T_pair_sum(logarithm, T_Pair(T_multiply(octaves, T_ln2_high()), small)), shape);
    }
    return T_pair_sum(lead, T_pair_negative(rest));
}

// Whether exp(-deviance) times any finite number is 0.
fn T_is_remote(deviance: T_Pair) -> bool { return !T_below(deviance.high, T(1500)); }

// Whether the point is so near the middle of a narrow distribution that series and fractions would be long.
fn T_is_central(deviance: T_Pair, shape: T) -> bool {
    return !T_below(shape, T(40)) & T_below(deviance.high, T_multiply(shape, T(0.125)));
}

// Temme's uniform expansion, summed by backward recurrence, without its factor exp(-deviance). For the beta
// distribution `shape` is ab / (a + b) and `skew` is (b - a) / (a + b).
fn T_central_tail(deviance: T, shape: T, skew: T, upper: bool) -> T {
    let inverse = T_divide(T(1), shape);
    let root = T_sqrt(T_abs(deviance));
    let spread = T_sqrt(inverse);
    let eta = T_flip_sign(T_multiply(T_multiply(root, spread), T_add(T_root_half(), T_root_half())), !upper);
    let skew_squared = T_multiply(skew, skew);
    var terms = T_uniform_terms();
    var index = 0;
    var sum = T(0);
    var next = T(0);
    var after_next = T(0);
    for (var order = T_UNIFORM_ORDER; order > 0; order--) {
        var term = T(0);
        for (var power = 0; power <= order / 2; power++) {
            term = T_fma(term, skew_squared, terms[index]);
            index++;
        }
        term = T_multiply(term, T_select(T(1), skew, (order & 1) != 0));
        term = T_fma(T_multiply(T_rounded_from_int32(order + 1), inverse), after_next, term);
        sum = T_fma(sum, eta, term);
        after_next = next;
        next = term;
    }
    let correction = T_divide(T_multiply(sum, spread), T_multiply(T_fenced_fma(after_next, inverse, T(1)), T_root_two_pi()));
    return T_fenced_fma(T_erfcx(root), T(0.5), T_flip_sign(correction, !upper));
}

// A continued fraction by Steed's method. It sums corrections, so rounding errors do not pile up.
struct T_Fraction { value: T, change: T, inverse: T, carried: T }

fn T_start_fraction(value: T) -> T_Fraction { return T_Fraction(value, value, T(0), T(-1)); }

fn T_extend_fraction(so_far: T_Fraction, top: T, bottom: T) -> T_Fraction {
    let inverse = T_divide(T(1), T_fenced_fma(top, so_far.inverse, bottom));
    let change = T_negative(T_multiply(T_multiply(top, inverse), so_far.carried));
    return T_Fraction(T_add(so_far.value, change), change, inverse, T_multiply(change, inverse));
}

// 1 - I(shape, other; x) for a `shape` below 1 and `load`, which is `other * x`, at most 1. There I may round to 1.
// `logarithm` is that of the series' first term, less gammaln(1 + shape).
fn T_small_shape_complement(shape: T, x: T, load: T, logarithm: T) -> T {
    var term = T(1);
    var sum = T(0);
    for (var n = 1; n < MOST_TERMS; n++) {
        let count = T_rounded_from_int32(n);
        term = T_multiply(term, T_minus(x, T_divide(load, count)));
        sum = T_add(sum, T_divide(term, T_add(shape, count)));
        if T_is_tiny(T_multiply(term, T(2))) {
            break;
        }
    }
    let excess = T_expm1(T_minus(logarithm, T_gammaln_of_successor(shape)));
    return T_negative(T_fenced_fma(T_add(excess, T(1)), T_multiply(shape, sum), excess));
}
