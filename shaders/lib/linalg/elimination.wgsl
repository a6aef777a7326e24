//! types: float complex
// The arithmetic of factorisations.

// `c - a * b` and `conj(a) * b + c`, unfenced like `fma`.
fn T_minus_product(c: T, a: T, b: T) -> T {
    return T_fma({{ "T(R_quick_negative(a.re), R_quick_negative(a.im))" if T.kind == "c" else "T_quick_negative(a)" }}, b, c);
}

fn T_conj_fma(a: T, b: T, c: T) -> T {
    return T_fma({{ "T(a.re, R_quick_negative(a.im))" if T.kind == "c" else "a" }}, b, c);
}

// Orders candidates for a pivot by |re| + |im|, as LAPACK does, in 31 bits.
fn T_pivot_size(x: T) -> u32 {
    return R_size({{ "R_add(R_abs(x.re), R_abs(x.im))" if T.kind == "c" else "x" }});
}

// Whether a pivot is so far from 1 that entries beside it may have overflowed or underflowed.
fn T_is_extreme_pivot(x: T) -> bool { return abs(T_top_exponent(x)) > {{ 48 if R.itemsize == 4 else 480 }}; }

fn T_parts_ldexp(x: T, count: i32) -> T {
    return {{ "T(R_ldexp(x.re, count), R_ldexp(x.im, count))" if T.kind == "c" else "T_ldexp(x, count)" }};
}

// The two elementwise operations of kernels/linalg/exponents.py.
fn T_binary_exponent(x: T) -> R { return R_from_int32(select(T_top_exponent(x), -10000, T_iszero(x))); }
fn T_binary_scale(x: T, exponent: T) -> T { return T_parts_ldexp(x, int32_truncated_from_R(T_real(exponent))); }
