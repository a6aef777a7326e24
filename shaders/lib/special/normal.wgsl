//! types: float
// The error function, the normal distribution, and their inverses.

// erfc(x) exp(x^2), for `x` that is not negative.
fn T_erfcx(x: T) -> T {
    let size = T_select(T(1e30), x, T_below(x, T(1e30)));
    let mapped = T_close_divide(T_minus(size, T(3)), T_add(size, T(3)));
    return T_divide(T_erfcx_polynomial(mapped), T_fenced_fma(x, T(2), T(1)));
}

// erfc(|x| * scale), where `factor` is exactly `-scale^2`. Rounding the exponent would cost x^2 ulp.
fn T_bell_tail(x: T, scale: T, factor: T) -> T {
    let bell = T_exp_of_pair(T_exact_product(x, T_multiply(x, factor)));
    return T_multiply(bell, T_erfcx(T_multiply(T_abs(x), scale)));
}

fn T_small_erf(x: T) -> T { return T_fenced_fma(x, T_erf_polynomial(T_multiply(x, x)), x); }

fn T_erf(x: T) -> T {
    if T_below(x, T(1)) {
        return T_small_erf(x);
    }
    return T_copysign(T_minus(T(1), T_bell_tail(x, T(1), T(-1))), x);
}

fn T_scaled_erfc(x: T, scale: T, factor: T) -> T {
    if T_below(x, T(0.5)) {
        return T_minus(T(1), T_small_erf(T_multiply(x, scale)));
    }
    let tail = T_bell_tail(x, scale, factor);
    return T_select(tail, T_minus(T(2), tail), T_signbit(x));
}

fn T_erfc(x: T) -> T { return T_scaled_erfc(x, T(1), T(-1)); }
fn T_ndtr(x: T) -> T { return T_multiply(T_scaled_erfc(T_negative(x), T_root_half(), T(-0.5)), T(0.5)); }

fn T_log_ndtr(x: T) -> T {
    let scaled = T_multiply(T_erfcx(T_multiply(T_abs(x), T_root_half())), T(0.5));
    let exponent = T_exact_product(x, T_multiply(x, T(-0.5)));
    if T_signbit(x) {
        return T_add(T_log(scaled), exponent.high);
    }
    return T_log1p(T_negative(T_multiply(scaled, T_exp_of_pair(exponent))));
}

// erfinv(x), given also `rest`, which is 1 - x^2. The variable is that of Giles.
fn T_inverse_erf(x: T, rest: T) -> T {
    let depth = T_negative(T_log(rest));
    if T_below(depth, T(6.25)) {
        return T_multiply(x, T_erfinv_centre_polynomial(T_minus(depth, T(3.125))));
    }
    let root = T_close_sqrt(depth);
    if T_below(depth, T(25)) {
        return T_multiply(x, T_erfinv_flank_polynomial(T_minus(root, T(3.75))));
    }
    let mapped = T_minus(T_close_divide(T(1), T_close_sqrt(root)), T(0.3125));
    return T_multiply(x, T_select(depth, T_multiply(root, T_erfinv_tail_polynomial(mapped)), T_isfinite(depth)));
}

fn T_erfinv(x: T) -> T { return T_inverse_erf(x, T_multiply(T_minus(T(1), x), T_add(T(1), x))); }

fn T_ndtri(p: T) -> T {
    let rest = T_multiply(T_multiply(p, T(4)), T_minus(T(1), p));
    return T_multiply(T_inverse_erf(T_fenced_fma(p, T(2), T(-1)), rest), T_add(T_root_half(), T_root_half()));
}
