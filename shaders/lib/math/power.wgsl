//! types: float
// Powers, the cube root and the hypotenuse.

fn T_pow(x: T, y: T) -> T {
    // Moments and polynomials ask for these, at a tenth of the cost of a logarithm and an exponential.
    let is_square = U_equal(T_to_bits(y), T_to_bits(T(2)));
    let is_cube = U_equal(T_to_bits(y), T_to_bits(T(3)));
    let is_fourth = U_equal(T_to_bits(y), T_to_bits(T(4)));
    if is_square | ((is_cube | is_fourth) & T_between(x, T(1e-7), T(1e9))) {
        let square = T_exact_product(x, x);
        let factor = T_select(square.high, x, is_cube);
        let low = T_multiply(square.low, T_select(T_add(factor, factor), x, is_cube));
        return T_select(T_fenced_fma(square.high, factor, low), square.high, is_square);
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

// Two of Halley's steps, and one of Newton's with an exact residual, so that cubes give their roots exactly.
fn T_cbrt(x: T) -> T {
    let parts = T_frexp(x);
    let thirds = i32(u32(parts.exponent + 3000) / 3u) - 1000;
    // Between 0.5 and 4.
    let cube = T_quick_ldexp(T_abs(parts.fraction), parts.exponent - 3 * thirds);
    var root = T_fenced_fma(cube, T(0.23), T(0.72));
    # for _ in range(2)
    {
        let power = T_multiply(T_multiply(root, root), root);
        root = T_multiply(root, T_quick_divide(T_fma(cube, T(2), power), T_fma(power, T(2), cube)));
    }
    # endfor
    let square = T_exact_product(root, root);
    let miss = T_fenced_fma(T_quick_negative(square.low), root, T_residual(cube, square.high, root));
    root = T_add(root, T_fence(T_quick_divide(miss, T_multiply(square.high, T(3)))));
    return T_fence(T_select(x, T_copysign(T_quick_ldexp(root, thirds), x), T_is_finite_nonzero(x)));
}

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
