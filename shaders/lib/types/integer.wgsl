//! types: signed unsigned
// Integer operations, from the primitives. They wrap as NumPy's do, and a division by zero gives 0.

fn T_negative(x: T) -> T { return T_subtract(T(0), x); }
fn T_abs(x: T) -> T { return T_select(x, T_negative(x), T_less(x, T(0))); }
fn T_sign(x: T) -> T { return T_subtract(T_from_bool(T_less(T(0), x)), T_from_bool(T_less(x, T(0)))); }

fn T_magnitude(x: T) -> U {
    let bits = U_from_T(x);
    return U_select(bits, U_negative(bits), T_less(x, T(0)));
}

// Divides magnitudes, because llvmpipe over OpenGL gets signed division wrong.
fn T_floor_divide(a: T, b: T) -> T {
    if T_equal(b, T(0)) {
        return T(0);
    }
    let quotient = T_from_U(U_quotient(T_magnitude(a), T_magnitude(b)));
    if T_less(a, T(0)) == T_less(b, T(0)) {
        return quotient;
    }
    let toward_zero = T_negative(quotient);
    return T_subtract(toward_zero, T_from_bool(T_not_equal(T_multiply(toward_zero, b), a)));
}

fn T_remainder(a: T, b: T) -> T {
    return T_select(T_subtract(a, T_multiply(T_floor_divide(a, b), b)), T(0), T_equal(b, T(0)));
}

// What is left of a magnitude after division by another, which must not be 0.
fn T_leftover(a: T, b: T) -> T { return T_subtract(a, T_multiply(T_quotient(a, b), b)); }

fn T_fmod(a: T, b: T) -> T {
    if T_equal(b, T(0)) {
        return T(0);
    }
    let rest = T_from_U(U_leftover(T_magnitude(a), T_magnitude(b)));
    return T_select(rest, T_negative(rest), T_less(a, T(0)));
}

fn T_gcd(a: T, b: T) -> T {
    var divisor = T_magnitude(a);
    var rest = T_magnitude(b);
    while U_not_equal(rest, U(0)) {
        let next = U_leftover(divisor, rest);
        divisor = rest;
        rest = next;
    }
    return T_from_U(divisor);
}

fn T_lcm(a: T, b: T) -> T {
    let divisor = U_maximum(T_magnitude(T_gcd(a, b)), U(1));
    return T_from_U(U_multiply(U_quotient(T_magnitude(a), divisor), T_magnitude(b)));
}

fn T_bitwise_count(x: T) -> uint8 {
    let counts = countOneBits(U_to_words(T_magnitude(x)));
    return {{ "counts.x + counts.y" if T.itemsize == 8 else "counts" }};
}

// A negative exponent gives the true power, rounded toward zero.
fn T_pow(base: T, exponent: T) -> T {
    if T_less(exponent, T(0)) && U_not_equal(T_magnitude(base), U(1)) {
        return T(0);
    }
    var result = T(1);
    var factor = base;
    for (var rest = T_magnitude(exponent); U_not_equal(rest, U(0)); rest = U_shift_right(rest, 1u)) {
        result = T_select(result, T_multiply(result, factor), (uint32_from_U(rest) & 1u) != 0u);
        factor = T_multiply(factor, factor);
    }
    return result;
}

// The device wraps a shift's count; NumPy shifts every bit out.
fn T_shifts_out(count: T) -> bool { return !U_less(U_from_T(count), U({{ 8 * T.itemsize }})); }

fn T_bitwise_left_shift(x: T, count: T) -> T {
    return T_select(T_shift_left(x, uint32_from_T(count) & {{ 8 * T.itemsize - 1 }}u), T(0), T_shifts_out(count));
}

fn T_bitwise_right_shift(x: T, count: T) -> T {
    let fill = T_negative(T_from_bool(T_less(x, T(0))));
    return T_select(T_shift_right(x, uint32_from_T(count) & {{ 8 * T.itemsize - 1 }}u), fill, T_shifts_out(count));
}
