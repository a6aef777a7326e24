//! types: float
// Exponentials with the power of two kept apart, so that a small factor can bring them back into range.

// exp(x). Past the limit, no factor keeps the product from being 0 or infinite.
fn T_scaled_exp(x: T) -> T_Scaled {
    let limit = T({{ 200 if T.itemsize == 4 else 1500 }});
    let parts = T_exponential(T_select(T_copysign(limit, x), x, T_below(x, limit) | T_isnan(x)));
    return T_Scaled(T_add(T(1), parts.excess), parts.exponent);
}

// A zero on either side gives a zero, even beside NaN, which is what the standard's special cases come to.
fn T_scaled_product(x: T_Scaled, factor: T) -> T {
    var product: T;
    if abs(x.exponent) < 64 {
        product = T_multiply(T_multiply(x.fraction, T_power_of_two(x.exponent)), factor);
    } else {
        let parts = T_frexp(factor);
        product = T_ldexp(T_multiply(x.fraction, parts.fraction), x.exponent + parts.exponent);
    }
    let zero = T_flip_sign(T(0), T_is_negative(x.fraction) != T_is_negative(factor));
    return T_select(product, zero, T_iszero(x.fraction) | T_iszero(factor));
}

// True of -0, and of no NaN.
fn T_is_negative(x: T) -> bool { return T_signbit(x) & !T_isnan(x); }

// sinh(x) and cosh(x), both over 2^exponent.
struct T_Hyperbolic { sinh: T, cosh: T, exponent: i32 }

fn T_hyperbolic(x: T) -> T_Hyperbolic {
    if T_below(x, T(20)) {
        let grown = T_less_one(T_exponential(T_abs(x)));
        let share = T_close_divide(grown, T_add(grown, T(1)));
        let sinh = T_select(T_multiply(T_add(grown, share), T_copysign(T(0.5), x)), x, T_is_tiny(x));
        return T_Hyperbolic(sinh, T_fenced_fma(T_multiply(grown, share), T(0.5), T(1)), 0);
    }
    let grown = T_scaled_exp(T_abs(x));
    return T_Hyperbolic(T_copysign(grown.fraction, x), grown.fraction, grown.exponent - 1);
}
