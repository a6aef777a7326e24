// Arithmetic that reads the same for a real and a complex T. No operand is special, or so large that its square is.

# set eps = finfo(R).eps | float

fn times_real(x: T, factor: R) -> T {
    # if T.kind == "c"
    return T(R_quick_multiply(x.re, factor), R_quick_multiply(x.im, factor));
    # else
    return R_quick_multiply(x, factor);
    # endif
}

// The real part of conj(a) * b.
fn real_product(a: T, b: T) -> R {
    # if T.kind == "c"
    return R_fma(a.re, b.re, R_quick_multiply(a.im, b.im));
    # else
    return R_quick_multiply(a, b);
    # endif
}

fn squared(x: T) -> R { return real_product(x, x); }

// The larger of the parts' magnitudes.
fn size(x: T) -> R {
    # if T.kind == "c"
    return larger(R_abs(x.re), R_abs(x.im));
    # else
    return R_abs(x);
    # endif
}

fn larger(a: R, b: R) -> R { return R_select(a, b, R_quick_less(a, b)); }

// x / |x|, or 1 where that would underflow. Its modulus is 1 to within rounding.
fn phase(x: T) -> T {
    # if T.kind == "c"
    if R_quick_less(squared(x), R({{ finfo(R).tiny | float / eps }})) {
        return T(1);
    }
    let modulus = R_sqrt(squared(x));
    return T(R_divide(x.re, modulus), R_divide(x.im, modulus));
    # else
    return R_select(R(1), R(-1), R_signbit(x));
    # endif
}
