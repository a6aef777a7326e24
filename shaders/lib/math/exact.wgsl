//! types: float
// Sums and products that keep their rounding errors. They hold while nothing overflows or leaves the normal range.

// The number `high + low`, in twice the precision.
struct T_Pair { high: T, low: T }

fn T_exact_sum(a: T, b: T) -> T_Pair {
    let sum = T_add(a, b);
    let from_b = T_minus(sum, a);
    return T_Pair(sum, T_add(T_minus(a, T_minus(sum, from_b)), T_minus(b, from_b)));
}

// The same in half the steps, if `large` is 0 or its exponent is at least that of `small`.
fn T_ordered_sum(large: T, small: T) -> T_Pair {
    let sum = T_add(large, small);
    return T_Pair(sum, T_minus(small, T_minus(sum, large)));
}

fn T_exact_product(a: T, b: T) -> T_Pair {
    let product = T_multiply(a, b);
    # if device.fused_fma or (T.itemsize == 8 and not device.native_float64)
    return T_Pair(product, T_fence(T_fma(a, b, T_quick_negative(product))));
    # else
    let x = T_halves(a);
    let y = T_halves(b);
    let upper = T_fenced_fma(x.high, y.low, T_fenced_fma(x.high, y.high, T_quick_negative(product)));
    return T_Pair(product, T_fenced_fma(x.low, y.low, T_fenced_fma(x.low, y.high, upper)));
    # endif
}

// Two parts of half the precision each, so that their products are exact.
fn T_halves(x: T) -> T_Pair {
    # set dropped = 27 if T.itemsize == 8 else 12
    let bits = U_add(T_to_bits(x), U({{ 2 ** (dropped - 1) }}));
    let high = T_from_bits(U_bitwise_and(bits, U({{ 256 ** T.itemsize - 2 ** dropped }})));
    return T_Pair(high, T_minus(x, high));
}

// `c - a * b`, with the product not rounded first.
fn T_residual(c: T, a: T, b: T) -> T {
    # if device.fused_fma or (T.itemsize == 8 and not device.native_float64)
    return T_fma(T_quick_negative(a), b, c);
    # else
    let product = T_exact_product(a, b);
    return T_minus(T_minus(c, product.high), product.low);
    # endif
}

// The result's `low` may reach a few ulp of its `high`.
fn T_pair_product(a: T_Pair, b: T_Pair) -> T_Pair {
    let product = T_exact_product(a.high, b.high);
    return T_Pair(product.high, T_fenced_fma(a.high, b.low, T_fma(a.low, b.high, product.low)));
}

// One instruction less than `subtract`, for operands that are finite or cannot be the same expression.
fn T_minus(a: T, b: T) -> T { return T_fence(T_quick_subtract(a, b)); }

fn T_fenced_fma(a: T, b: T, c: T) -> T { return T_fence(T_fma(a, b, c)); }

// The two below err by barely more than half an ulp, in a third of the instructions of `divide` and `sqrt`.
// `b` and the quotient lie well inside the normal range, or `a` is 0.
fn T_close_divide(a: T, b: T) -> T {
    # if device.fused_fma and T.itemsize == 4
    let inverse = 1.0 / b;
    let first = T_multiply(a, inverse);
    return fma(fma(-b, first, a), inverse, first);
    # else
    return T_divide(a, b);
    # endif
}

// `x` is 0, or between 2^-100 and 2^126.
fn T_close_sqrt(x: T) -> T {
    # if device.fused_fma and T.itemsize == 4
    let inverse = inverseSqrt(max(x, 1e-36));
    let first = T_multiply(x, inverse);
    return fma(fma(-first, first, x), 0.5 * inverse, first);
    # else
    return T_sqrt(x);
    # endif
}
