//! types: float
// The modified Bessel functions of orders 0 and 1.

// The function over exp(|x|) from 8 on, and the function itself below.
fn T_bessel_part(x: T, order: u32) -> T {
    if T_below(x, T(8)) {
        let square = T_multiply(x, x);
        if order == 0u {
            return T_fenced_fma(square, T_i0_near_polynomial(square), T(1));
        }
        return T_multiply(x, T_i1_near_polynomial(square));
    }
    let mapped = T_minus(T_divide(T(1), T_abs(x)), T(0.0625));
    var scaled: T;
    if order == 0u {
        scaled = T_i0_far_polynomial(mapped);
    } else {
        scaled = T_copysign(T_i1_far_polynomial(mapped), x);
    }
    return T_divide(scaled, T_sqrt(T_abs(x)));
}

fn T_bessel(x: T, order: u32) -> T {
    let part = T_bessel_part(x, order);
    if T_below(x, T(8)) {
        return part;
    }
    // SciPy gives NaN at infinity.
    return T_select(T_scaled_product(T_scaled_exp(T_abs(x)), part), T(nan), T_isinf(x));
}

fn T_scaled_bessel(x: T, order: u32) -> T {
    let part = T_bessel_part(x, order);
    if T_below(x, T(8)) {
        return T_multiply(part, T_exp(T_negative(T_abs(x))));
    }
    return part;
}

fn T_i0(x: T) -> T { return T_bessel(x, 0u); }
fn T_i1(x: T) -> T { return T_bessel(x, 1u); }
fn T_i0e(x: T) -> T { return T_scaled_bessel(x, 0u); }
fn T_i1e(x: T) -> T { return T_scaled_bessel(x, 1u); }
