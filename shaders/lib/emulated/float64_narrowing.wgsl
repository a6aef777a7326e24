//! types: signed unsigned
//! when: not native_float64
// Casts from an emulated float64.

fn T_truncated_from_float64(x: float64) -> T {
    let parts = float64_split(x);
    let whole = bits64_shift_right(bits64_shift_left(parts.significand, 1u), u32(1086 - parts.exponent));
    let words = bits64_negate_if(select(whole, vec2(0u), parts.exponent < 1023), float64_signbit(x));
    return T_from_words(words{{ "" if T.itemsize == 8 else ".x" }});
}

fn float32_rounded_from_float64(x: float64) -> float32 {
    let parts = float64_split(x);
    let field = parts.exponent - 897;
    // 24 bits above 7 that are rounded away. The leading bit and any carry add themselves to the exponent's field.
    let full = bits64_shift_sticky(parts.significand, 32u + u32(max(-field, 0))).x;
    let rounded = (u32(clamp(field, 0, 254)) << 23u) + ((full + ((full >> 7u) & 1u) + 0x3fu) >> 7u);
    let magnitude = select(min(rounded, 0x7f800000u), 0x7fc00000u, float64_isnan(x));
    return bitcast<f32>(magnitude | (x.words.y & 0x80000000u));
}
