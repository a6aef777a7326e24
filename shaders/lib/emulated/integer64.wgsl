//! types: int64 uint64
//! when: not native_int64
// The primitives of 64-bit integers, on two words. A struct, so that an operator used on one by mistake fails to compile.

struct T { words: vec2<u32> }

fn T_from_words(words: vec2<u32>) -> T { return T(words); }
fn T_to_words(x: T) -> vec2<u32> { return x.words; }
fn T_select(otherwise: T, chosen: T, condition: bool) -> T { return T(select(otherwise.words, chosen.words, condition)); }

fn T_add(a: T, b: T) -> T { return T(bits64_add(a.words, b.words)); }
fn T_subtract(a: T, b: T) -> T { return T(bits64_subtract(a.words, b.words)); }
fn T_multiply(a: T, b: T) -> T { return T(bits64_multiply(a.words, b.words)); }
fn T_equal(a: T, b: T) -> bool { return all(a.words == b.words); }

fn T_less(a: T, b: T) -> bool {
    # if T.kind == "i"
    return bits64_less(a.words ^ vec2(0u, 0x80000000u), b.words ^ vec2(0u, 0x80000000u));
    # else
    return bits64_less(a.words, b.words);
    # endif
}

fn T_bitwise_and(a: T, b: T) -> T { return T(a.words & b.words); }
fn T_bitwise_or(a: T, b: T) -> T { return T(a.words | b.words); }
fn T_bitwise_xor(a: T, b: T) -> T { return T(a.words ^ b.words); }
fn T_bitwise_invert(x: T) -> T { return T(~x.words); }

fn T_shift_left(x: T, count: u32) -> T { return T(bits64_shift_left(x.words, count)); }

fn T_shift_right(x: T, count: u32) -> T {
    # if T.kind == "i"
    let fill = vec2(0u - (x.words.y >> 31u));
    return T(bits64_shift_right(x.words ^ fill, count) ^ fill);
    # else
    return T(bits64_shift_right(x.words, count));
    # endif
}

// Four estimates leave a remainder below twice the divisor.
fn T_quotient(a: T, b: T) -> T {
    let inverse = UNDERESTIMATE / bits64_estimate(b.words);
    var quotient = vec2(0u);
    var rest = a.words;
    # for _ in range(4)
    {
        let part = bits64_truncate(bits64_estimate(rest) * inverse);
        quotient = bits64_add(quotient, part);
        rest = bits64_subtract(rest, bits64_multiply(part, b.words));
    }
    # endfor
    return T(bits64_add(quotient, vec2(u32(!bits64_less(rest, b.words)), 0u)));
}

fn T_truncated_from_float32(x: float32) -> T { return T(bits64_negate_if(bits64_truncate(abs(x)), x < 0.0)); }

fn float32_rounded_from_int64(x: int64) -> float32 {
    return float32_flip_sign(float32_rounded_from_uint64(int64_magnitude(x)), x.words.y >= 0x80000000u);
}

fn float32_rounded_from_uint64(x: uint64) -> float32 {
    let dropped = 32u - countLeadingZeros(x.words.y);
    return f32(bits64_shift_sticky(x.words, dropped).x) * bitcast<f32>((127u + dropped) << 23u);
}
