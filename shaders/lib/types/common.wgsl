//! types: all
// What follows for every dtype from its `equal`, `less` and `less_equal`. More specific files override these.

fn T_select(otherwise: T, chosen: T, condition: bool) -> T { return select(otherwise, chosen, condition); }
fn T_where(condition: bool, a: T, b: T) -> T { return T_select(b, a, condition); }

fn T_not_equal(a: T, b: T) -> bool { return !T_equal(a, b); }
fn T_less_equal(a: T, b: T) -> bool { return !T_less(b, a); }
fn T_greater(a: T, b: T) -> bool { return T_less(b, a); }
fn T_greater_equal(a: T, b: T) -> bool { return T_less_equal(b, a); }

// NaN wins, and among equals the second operand.
fn T_maximum(a: T, b: T) -> T { return T_select(b, a, T_isnan(a) | T_less(b, a)); }
fn T_minimum(a: T, b: T) -> T { return T_select(b, a, T_isnan(a) | T_less(a, b)); }

// A number wins over NaN, and among equals the first operand.
fn T_fmax(a: T, b: T) -> T { return T_select(b, a, T_isnan(b) | (T_less_equal(b, a) & !T_isnan(a))); }
fn T_fmin(a: T, b: T) -> T { return T_select(b, a, T_isnan(b) | (T_less_equal(a, b) & !T_isnan(a))); }

fn T_isnan(x: T) -> bool { return false; }
fn T_isinf(x: T) -> bool { return false; }
fn T_isfinite(x: T) -> bool { return true; }

fn T_positive(x: T) -> T { return x; }
fn T_conj(x: T) -> T { return x; }
fn T_real(x: T) -> T { return x; }
fn T_imag(x: T) -> T { return T(0); }
fn T_floor(x: T) -> T { return x; }
fn T_ceil(x: T) -> T { return x; }
fn T_trunc(x: T) -> T { return x; }
fn T_round(x: T) -> T { return x; }
fn T_rint(x: T) -> T { return T_round(x); }

fn T_square(x: T) -> T { return T_multiply(x, x); }
fn T_fma(a: T, b: T, c: T) -> T { return T_add(T_multiply(a, b), c); }

// The ends of the type's order.
fn T_least() -> T {
    return {{ "T(R(-inf), R(-inf))" if T.kind == "c" else "T(%s)" % (iinfo(T).min if T.kind in "iu" else "-inf" if T.kind == "f" else 0) }};
}

fn T_greatest() -> T {
    return {{ "T(R(inf), R(inf))" if T.kind == "c" else "T(%s)" % (iinfo(T).max if T.kind in "iu" else "inf" if T.kind == "f" else 1) }};
}
