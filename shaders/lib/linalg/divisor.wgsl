//! types: float complex
// Many quotients by one number, which pay for its reciprocal once. A quotient errs by barely more than half an ulp,
// and is exact if it can be: a row that repeats the pivot's must cancel.

struct T_Divisor {
    # if T.kind == "c"
    // The part of Smith's method in `T_divide` that needs no dividend. Products by a ratio that underflows are lost,
    // which is far below the rounding of the quotient's larger part.
    ratio: R, denominator: R_Divisor, shift: i32, upright: u32,
    # else
    // `value` is the number times `scale`, a power of two that keeps `inverse` in range.
    value: T, inverse: T, scale: T,
    # endif
}

fn T_divisor(b: T) -> T_Divisor {
    # if T.kind == "c"
    let shift = T_division_shift(b);
    let upright = R_less(R_abs(b.re), R_abs(b.im));
    let near = T_times_power_of_two(T_select(b, T_over_i(b), upright), shift);
    let ratio = R_select(R_divide(near.im, near.re), R(0), T_iszero(near));
    return T_Divisor(ratio, R_divisor(R_add(near.re, R_multiply(near.im, ratio))), shift, u32(upright));
    # elif device.fused_fma and (T.itemsize == 4 or device.native_float64)
    var value = b;
    var scale = T(1);
    if T_is_extreme_pivot(b) {
        let shift = -min(T_exponent_field(b), {{ -finfo(T).minexp }});
        value = T_ldexp(b, shift);
        scale = T_power_of_two(shift);
    }
    return T_Divisor(value, T_fence(T(1) / value), scale);
    # else
    return T_Divisor(b, b, b);
    # endif
}

fn T_quotient(a: T, divisor: T_Divisor) -> T {
    # if T.kind == "c"
    let shift = T_division_shift(a);
    let near = T_times_power_of_two(T_select(a, T_over_i(a), divisor.upright != 0u), shift);
    let cross = T_times_real(near, divisor.ratio);
    let numerator = T(R_add(near.re, cross.im), R_subtract(near.im, cross.re));
    return T_times_power_of_two(T_real_quotient(numerator, divisor.denominator), divisor.shift - shift);
    # elif device.fused_fma and (T.itemsize == 4 or device.native_float64)
    let scaled = T_multiply(a, divisor.scale);
    let first = T_multiply(scaled, divisor.inverse);
    let refined = fma(fma(-divisor.value, first, scaled), divisor.inverse, first);
    return select(first, refined, T_below(refined, T_from_bits(T_infinity_bits())));
    # else
    return T_divide(a, divisor.value);
    # endif
}

fn T_real_quotient(a: T, divisor: R_Divisor) -> T {
    return {{ "T(R_quotient(a.re, divisor), R_quotient(a.im, divisor))" if T.kind == "c" else "T_quotient(a, divisor)" }};
}

// The same in a third of the instructions, for a real `b` that is not an extreme pivot. Overflow gives NaN.
fn T_plain_divisor(b: T) -> T_Divisor {
    # if device.fused_fma and T.itemsize == 4
    return T_Divisor(b, 1.0 / b, b);
    # elif device.fused_fma and device.native_float64
    // The quotient's correction doubles the digits, so float32's reciprocal and one step of Newton's are enough.
    let high = T_high_word(b);
    let seed = bitcast<u32>(1.0 / bitcast<f32>(0x3f800000u | ((high & 0xfffffu) << 3u)));
    let rough = T_from_words(vec2(0u, (seed >> 3u) + 0x77f00000u - (high & 0xfff00000u)));
    return T_Divisor(b, fma(fma(-b, rough, T(1)), rough, rough), b);
    # else
    return T_divisor(b);
    # endif
}

fn T_plain_real_quotient(a: T, divisor: R_Divisor) -> T {
    # if T.kind == "c"
    return T(R_plain_real_quotient(a.re, divisor), R_plain_real_quotient(a.im, divisor));
    # elif device.fused_fma and (T.itemsize == 4 or device.native_float64)
    let first = T_multiply(a, divisor.inverse);
    return fma(fma(-divisor.value, first, a), divisor.inverse, first);
    # else
    return T_quotient(a, divisor);
    # endif
}
