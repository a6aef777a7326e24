//! types: float
// Floored division and its remainder, as Python and NumPy define them.

// C's `fmod`: exact, and with the sign of `a`.
fn T_fmod(a: T, b: T) -> T {
    if !T_isfinite(a) | T_isnan(b) | T_iszero(b) {
        return T(nan);
    }
    if U_less(T_magnitude_bits(a), T_magnitude_bits(b)) {
        return a;
    }
    // Long division of the significands, by as many bits at once as the integer has to spare.
    let dividend = T_integral(a);
    let divisor = T_integral(b);
    var rest = dividend.significand;
    // The test comes first. After a `break` at the end, Mesa 22 changes an emulated `rest` while other lanes loop.
    for (var places = dividend.exponent - divisor.exponent; places >= 0; places -= {{ finfo(T).nexp }}) {
        rest = U_leftover(U_shift_left(rest, u32(min(places, {{ finfo(T).nexp }}))), divisor.significand);
    }
    return T_copysign(T_ldexp(T_from_U(rest), divisor.exponent), a);
}

fn T_remainder(a: T, b: T) -> T {
    let rest = T_fmod(a, b);
    return T_copysign(T_select(rest, T_add(rest, b), T_wraps(rest, b)), b);
}

// Whether flooring a quotient differs from truncating it, given the remainder of the latter.
fn T_wraps(rest: T, divisor: T) -> bool { return !T_iszero(rest) & (T_signbit(rest) != T_signbit(divisor)); }

// With an infinite operand the standard asks for the plain quotient, where NumPy gives NaN or -1.
fn T_floor_divide(a: T, b: T) -> T {
    let rest = T_fmod(a, b);
    let ordinary = T_isfinite(a) & T_is_finite_nonzero(b);
    let truncated = T_divide(T_select(T_subtract(a, rest), a, !ordinary | T_iszero(rest)), b);
    let near = T_subtract(truncated, T_select(T(0), T(1), T_wraps(rest, b)));
    let below = T_floor(near);
    let whole = T_select(below, T_add(below, T(1)), T_less(T(0.5), T_subtract(near, below)));
    return T_select(truncated, T_flip_sign(T_abs(whole), T_signbit(a) != T_signbit(b)), ordinary);
}
