//! types: float
// Arithmetic in twice the precision, for exponents: an error of one ulp in 700 would be 700 ulp in its exponential.

fn T_as_pair(x: T) -> T_Pair { return T_Pair(x, T(0)); }
fn T_pair_negative(x: T_Pair) -> T_Pair { return T_Pair(T_negative(x.high), T_negative(x.low)); }

fn T_pair_sum(a: T_Pair, b: T_Pair) -> T_Pair {
    let sum = T_exact_sum(a.high, b.high);
    return T_ordered_sum(sum.high, T_add(sum.low, T_add(a.low, b.low)));
}

fn T_pair_times(a: T_Pair, factor: T) -> T_Pair {
    let product = T_exact_product(a.high, factor);
    return T_Pair(product.high, T_fenced_fma(a.low, factor, product.low));
}

fn T_pair_quotient(a: T_Pair, b: T_Pair) -> T_Pair {
    let first = T_divide(a.high, b.high);
    let rest = T_add(T_fence(T_residual(a.high, first, b.high)), T_minus(a.low, T_multiply(first, b.low)));
    return T_Pair(first, T_fence(T_quick_divide(rest, b.high)));
}

// `factor * exp(x)`, even where exp(x) alone is out of range. `x.low` is at most an ulp of `x.high`.
fn T_exp_times(x: T_Pair, factor: T) -> T {
    return T_scaled_product(T_scaled_exp(x.high), T_fenced_fma(factor, x.low, factor));
}
