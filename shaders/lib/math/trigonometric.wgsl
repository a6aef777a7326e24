//! types: float
// The circular functions and their inverses.

struct T_SinCos { sin: T, cos: T }

// The sine and cosine of an angle of at most 0.805.
fn T_small_sincos(x: T) -> T_SinCos {
    let square = T_quick_multiply(x, x);
    let sine = T_fma(T_quick_multiply(square, T_sin_polynomial(square)), x, x);
    return T_SinCos(sine, T_fma(square, T_cos_polynomial(square), T(1)));
}

// The sine of an angle that is `quarters` quarter turns further.
fn T_turned_sine(small: T_SinCos, quarters: u32) -> T {
    let words = T_to_words(T_select(small.sin, small.cos, (quarters & 1u) != 0u));
    let sign = (quarters << 30u) & 0x80000000u;
    return T_from_words(words ^ {{ "vec2(0u, sign)" if T.itemsize == 8 else "sign" }});
}

fn T_sincos(x: T) -> T_SinCos {
    let angle = T_reduce_angle(x);
    let small = T_small_sincos(angle.rest);
    let sine = T_select(T_turned_sine(small, angle.quarters), x, T_is_tiny(x));
    return T_SinCos(sine, T_turned_sine(small, angle.quarters + 1u));
}

fn T_sin(x: T) -> T { return T_sincos(x).sin; }
fn T_cos(x: T) -> T { return T_sincos(x).cos; }

fn T_tan(x: T) -> T {
    let both = T_sincos(x);
    return T_fence(T_select(T_close_divide(both.sin, both.cos), x, T_is_tiny(x)));
}

// asin(|x|) below 1/2, and acos(|x|) / 2 from there to 1.
fn T_folded_arcsine(x: T) -> T {
    let size = T_abs(x);
    let small = T_below(x, T(0.5));
    let folded = T_fenced_fma(size, T(-0.5), T(0.5));
    let square = T_select(folded, T_quick_multiply(x, x), small);
    let sine = T_select(T_close_sqrt(folded), size, small);
    return T_fenced_fma(T_quick_multiply(square, T_asin_polynomial(square)), sine, sine);
}

fn T_exceeds_one(x: T) -> bool { return U_less(T_to_bits(T(1)), T_magnitude_bits(x)); }

fn T_asin(x: T) -> T {
    let folded = T_folded_arcsine(x);
    let size = T_select(T_fma(folded, T(-2), T_half_pi()), folded, T_below(x, T(0.5)));
    return T_select(T_select(T_copysign(size, x), x, T_is_tiny(x)), T(nan), T_exceeds_one(x));
}

fn T_acos(x: T) -> T {
    let small = T_below(x, T(0.5));
    let start = T_select(T_select(T(0), T_pi(), T_signbit(x)), T_half_pi(), small);
    let factor = T_flip_sign(T_select(T(2), T(-1), small), T_signbit(x));
    return T_select(T_fenced_fma(T_folded_arcsine(x), factor, start), T(nan), T_exceeds_one(x));
}

// atan(ratio), or its complement if `steep`, for a ratio from 0 to 1.
fn T_octant_angle(ratio: T, steep: bool) -> T {
    let square = T_quick_multiply(ratio, ratio);
    let series = T_fenced_fma(T_quick_multiply(square, T_atan_polynomial(square)), ratio, ratio);
    return T_select(T_select(series, ratio, T_is_tiny(ratio)), T_minus(T_half_pi(), series), steep);
}

fn T_atan(x: T) -> T {
    let size = T_abs(x);
    let steep = T_exceeds_one(x) & !T_isnan(x);
    let inverse = T_close_divide(T(1), T_select(T(1e18), size, T_below(x, T(1e18))));
    return T_copysign(T_octant_angle(T_select(size, inverse, steep), steep), x);
}

// The ratio of two magnitudes. Two zeros lie on the axis, and two infinities on the diagonal.
fn T_slope(small: T, large: T) -> T {
    if T_below(large, T(1e14)) & !T_below(small, T(1e-14)) {
        return T_close_divide(small, large);
    }
    if T_iszero(small) | !T_isfinite(large) {
        return T_select(T_select(T(0), T(1), T_isinf(small)), large, T_isnan(large));
    }
    let rise = T_frexp(small);
    let run = T_frexp(large);
    return T_ldexp(T_close_divide(rise.fraction, run.fraction), rise.exponent - run.exponent);
}

fn T_atan2(y: T, x: T) -> T {
    let steep = U_less(T_magnitude_bits(x), T_magnitude_bits(y));
    let large = T_abs(T_select(x, y, steep));
    let small = T_abs(T_select(y, x, steep));
    let angle = T_octant_angle(T_slope(small, large), steep);
    return T_copysign(T_select(angle, T_minus(T_pi(), angle), T_signbit(x)), y);
}

fn T_deg2rad(x: T) -> T { return T_multiply(x, T(0.017453292519943295)); }
fn T_rad2deg(x: T) -> T { return T_multiply(x, T(57.29577951308232)); }
