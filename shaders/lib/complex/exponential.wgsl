//! types: complex
// The exponential, and the trigonometric and hyperbolic functions.

// Whether z is infinitely far along the real axis, at an angle that has no sine.
fn T_is_adrift(z: T) -> bool { return R_isinf(z.re) & !R_isfinite(z.im); }

fn T_exp_at_angle(z: T, angle: R_SinCos) -> T {
    let size = R_scaled_exp(z.re);
    let result = T(R_scaled_product(size, angle.cos), R_scaled_product(size, angle.sin));
    return T_select(result, T_select(T(R(inf), R(nan)), T(0), R_signbit(z.re)), T_is_adrift(z));
}

fn T_exp(z: T) -> T { return T_exp_at_angle(z, R_sincos(z.im)); }

fn T_expm1(z: T) -> T {
    let angle = R_sincos(z.im);
    let whole = T_exp_at_angle(z, angle);
    if R_below(z.re, R(1)) & R_less(R(0), angle.cos) {
        let versine = R_close_divide(R_multiply(angle.sin, angle.sin), R_add(R(1), angle.cos));
        let excess = R_less_one(R_exponential(z.re));
        return T(R_subtract(R_multiply(excess, angle.cos), versine), whole.im);
    }
    return T(R_subtract(whole.re, R(1)), whole.im);
}

// `first * cos(z.im) + i * second * sin(z.im)`, times 2^exponent.
fn T_on_ellipse(z: T, first: R, second: R, exponent: i32) -> T {
    let angle = R_sincos(z.im);
    let re = R_scaled_product(R_Scaled(first, exponent), angle.cos);
    return T(R_select(re, R(inf), T_is_adrift(z)), R_scaled_product(R_Scaled(second, exponent), angle.sin));
}

fn T_sinh(z: T) -> T {
    let parts = R_hyperbolic(z.re);
    return T_on_ellipse(z, parts.sinh, parts.cosh, parts.exponent);
}

fn T_cosh(z: T) -> T {
    let parts = R_hyperbolic(z.re);
    return T_on_ellipse(z, parts.cosh, parts.sinh, parts.exponent);
}

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels.
fn T_tanh(z: T) -> T {
    if R_isinf(z.re) {
        return T(R_copysign(R(1), z.re), R_copysign(R(0), z.im));
    }
    let parts = R_hyperbolic(z.re);
    let angle = R_sincos(z.im);
    // Beside a scaled sinh the cosine is negligible, unless it is NaN.
    let cosine = R_select(angle.cos, R(0), (parts.exponent != 0) & R_isfinite(z.im));
    let divisor = T_norm(T(parts.sinh, cosine));
    let re = R_divide(R_multiply(parts.sinh, parts.cosh), divisor);
    let im = R_scaled_product(R_Scaled(R_divide(angle.cos, divisor), -2 * parts.exponent), angle.sin);
    return T(R_select(re, z.re, R_iszero(z.re)), im);
}

fn T_sin(z: T) -> T { return T_over_i(T_sinh(T_times_i(z))); }
fn T_cos(z: T) -> T { return T_cosh(T_times_i(z)); }
fn T_tan(z: T) -> T { return T_over_i(T_tanh(T_times_i(z))); }

fn T_exp2(z: T) -> T {
    let angle = R_sincos(R_multiply(z.im, R(0.6931471805599453)));
    let size = R_exp2(z.re);
    let result = T(R_multiply(size, angle.cos), R_select(R_multiply(size, angle.sin), z.im, R_iszero(z.im)));
    return T_select(result, T_select(T(R(inf), R(nan)), T(0), R_signbit(z.re)), T_is_adrift(z));
}
