//! types: float
// Powers and the hypotenuse.

fn T_pow(x: T, y: T) -> T {
    if U_equal(T_to_bits(y), T_to_bits(T(2))) {
        return T_multiply(x, x);
    }
    let size = T_abs(x);
    var logarithm = T_log_as_pair(size);
    logarithm.high = T_select(T_select(size, T(-inf), T_iszero(x)), logarithm.high, T_is_finite_nonzero(x));
    // A subnormal `y` may be flushed, and then its product with infinity would be NaN.
    let power = T_select(y, T_copysign(T(1e-30), y), T_below(y, T(1e-30)));
    let product = T_exact_product(power, logarithm.high);
    var result = T_exp_of_pair(T_Pair(product.high, T_fenced_fma(power, logarithm.low, product.low)));
    result = T_select(result, T(1), T_iszero(y) | U_equal(T_to_bits(size), T_to_bits(T(1))));
    if T_signbit(x) {
        let whole = T_is_whole(y);
        let odd = whole & !T_is_whole(T_multiply(y, T(0.5)));
        result = T_select(T_flip_sign(result, odd), T(nan), !whole & T_is_finite_nonzero(x));
    }
    return T_fence(result);
}

// Infinities count as whole.
fn T_is_whole(x: T) -> bool { return T_equal(T_trunc(x), x); }

fn T_hypot(a: T, b: T) -> T {
    let ascending = U_less(T_magnitude_bits(a), T_magnitude_bits(b));
    let large = T_abs(T_select(a, b, ascending));
    let small = T_abs(T_select(b, a, ascending));
    if T_between(large, T(1e-14), T(1e18)) {
        return T_moderate_hypot(large, small);
    }
    if !T_is_finite_nonzero(large) {
        return T_fence(T_select(large, small, T_isinf(small)));
    }
    let parts = T_frexp(large);
    return T_fence(T_ldexp(T_moderate_hypot(parts.fraction, T_ldexp(small, -parts.exponent)), parts.exponent));
}

fn T_moderate_hypot(large: T, small: T) -> T {
    return T_fence(T_close_sqrt(T_fenced_fma(large, large, T_multiply(small, small))));
}
