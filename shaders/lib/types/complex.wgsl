//! types: complex
// Complex numbers: their storage, ring operations and NumPy's lexicographic order.

struct T { re: R, im: R }

fn T_from_words(words: {{ words_type(T.itemsize) }}) -> T {
    # if T.itemsize == 8
    return T(R_from_words(words.x), R_from_words(words.y));
    # else
    return T(R_from_words(words.xy), R_from_words(words.zw));
    # endif
}

fn T_to_words(z: T) -> {{ words_type(T.itemsize) }} {
    return {{ words_type(T.itemsize) }}(R_to_words(z.re), R_to_words(z.im));
}

fn T_select(otherwise: T, chosen: T, condition: bool) -> T {
    return T(R_select(otherwise.re, chosen.re, condition), R_select(otherwise.im, chosen.im, condition));
}

fn float32_complex(re: float32, im: float32) -> complex64 { return complex64(re, im); }
fn float64_complex(re: float64, im: float64) -> complex128 { return complex128(re, im); }
fn T_real(z: T) -> R { return z.re; }
fn T_imag(z: T) -> R { return z.im; }
fn T_conj(z: T) -> T { return T(z.re, R_negative(z.im)); }
fn T_negative(z: T) -> T { return T(R_negative(z.re), R_negative(z.im)); }
fn T_round(z: T) -> T { return T(R_round(z.re), R_round(z.im)); }

fn T_add(a: T, b: T) -> T { return T(R_add(a.re, b.re), R_add(a.im, b.im)); }
fn T_subtract(a: T, b: T) -> T { return T(R_subtract(a.re, b.re), R_subtract(a.im, b.im)); }

fn T_multiply(a: T, b: T) -> T {
    return T(
        R_subtract(R_multiply(a.re, b.re), R_multiply(a.im, b.im)),
        R_add(R_multiply(a.re, b.im), R_multiply(a.im, b.re)),
    );
}

// Unfenced, like the real one.
fn T_fma(a: T, b: T, c: T) -> T {
    return T(R_fma(R_quick_negative(a.im), b.im, R_fma(a.re, b.re, c.re)), R_fma(a.im, b.re, R_fma(a.re, b.im, c.im)));
}

fn T_isnan(z: T) -> bool { return R_unordered(z.re, z.im); }
fn T_isinf(z: T) -> bool { return R_isinf(z.re) | R_isinf(z.im); }
fn T_isfinite(z: T) -> bool { return R_isfinite(z.re) & R_isfinite(z.im); }

fn T_equal(a: T, b: T) -> bool { return R_equal(a.re, b.re) & R_equal(a.im, b.im); }

fn T_less(a: T, b: T) -> bool {
    return (R_less(a.re, b.re) & !R_unordered(a.im, b.im)) | (R_equal(a.re, b.re) & R_less(a.im, b.im));
}

fn T_less_equal(a: T, b: T) -> bool { return T_less(a, b) | T_equal(a, b); }
