//! types: float64
//! when: native_float64
// Devices round float64 division and square roots correctly.

fn T_divide(a: T, b: T) -> T {
    // `x / x` would fold to 1.
    return T_fence(a / bitcast<T>(bitcast<U>(b) ^ U(params.zero)));
}

fn T_sqrt(x: T) -> T { return T_fence(sqrt(x)); }

// A cast keeps float32 subnormals, which the device's own conversions may flush.
fn float64_rounded_from_float32(x: float32) -> float64 {
    let magnitude = float32_magnitude_bits(x);
    let subnormal = T_flip_sign(f64(magnitude) * T(1.401298464324817e-45), float32_signbit(x));
    return select(f64(x), subnormal, magnitude < 0x800000u);
}

fn float32_rounded_from_float64(x: float64) -> float32 {
    // At the size of this addend, 2^-97, doubles are one float32 subnormal apart.
    let steps = uint32_from_uint64(float64_to_bits(abs(x) + float64(6.310887241768095e-30)));
    let subnormal = float32_flip_sign(bitcast<f32>(steps), float64_signbit(x));
    return select(f32(x), subnormal, (float64_high_word(x) & 0x7fffffffu) < 0x38100000u);
}
