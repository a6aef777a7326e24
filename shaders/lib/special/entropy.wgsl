//! types: float
// The logistic function, its inverse, and the terms of entropies.

fn T_expit(x: T) -> T {
    let small = T_exp(T_negative(T_abs(x)));
    let share = T_fence(T_close_divide(T(1), T_add(T(1), small)));
    return T_select(share, T_multiply(small, share), T_signbit(x));
}

// log(x / y), given also `gap`, which is `x - y`.
fn T_log_of_ratio(x: T, y: T, gap: T) -> T {
    let near = T_less(T_abs(gap), T_multiply(y, T(0.5)));
    let ratio = T_divide(T_select(x, gap, near), y);
    var parts: T_Octave;
    if near {
        parts = T_octave_of_successor(ratio);
    } else {
        parts = T_octave(ratio);
    }
    return T_log_of_octave(parts);
}

fn T_logit(p: T) -> T { return T_log_of_ratio(p, T_minus(T(1), p), T_fenced_fma(p, T(2), T(-1))); }

fn T_entr(x: T) -> T {
    let product = T_negative(T_xlogy(x, x));
    return T_select(T_select(product, T(0), T_iszero(x)), T(-inf), T_less(x, T(0)));
}

fn T_rel_entr(x: T, y: T) -> T {
    if !(T_less(T(0), x) & T_less(T(0), y)) {
        let edge = T_select(T(inf), T(0), T_iszero(x) & !T_less(y, T(0)));
        return T_select(edge, T(nan), T_unordered(x, y));
    }
    if abs(T_exponent_field(x) - T_exponent_field(y)) > 100 {
        // The ratio may be out of range.
        return T_multiply(x, T_subtract(T_log(x), T_log(y)));
    }
    return T_multiply(x, T_log_of_ratio(x, y, T_subtract(x, y)));
}
