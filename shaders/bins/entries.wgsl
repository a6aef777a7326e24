// How terms become words that integer atomics combine, so that the order of threads cannot matter. A table has `pitch`
// words for each bin, and words that are all zero change nothing. tally.wgsl fills them in one or two stages:
//   count           how many terms there are
//   sum, or, xor    of the terms' bits; an `and` is the `or` of their inverses
//   top, rest       the greatest key's top word, and then the greatest lower word among keys with that top
//   digits          sums of the signed 24-bit digits of a long integer, or of a float as fixed.wgsl describes
//   scale           see fixed.wgsl

# set Words = words_type(T.itemsize)
# set inverted = "~" if op in ("bitwise_and", "minimum", "fmin") else ""

# macro top_bit()
{{ "vec2(0u, 0x80000000u)" if T.itemsize == 8 else "%du" % 2 ** (8 * T.itemsize - 1) }}
# endmacro

// The 24 bits of `magnitude` from bit `lowest` up. That may be negative.
fn digit_at(magnitude: vec2<u32>, lowest: i32, negative: bool) -> u32 {
    let bits = select(bits64_shift_right(magnitude, u32(clamp(lowest, 0, 63))).x, magnitude.x << u32(clamp(-lowest, 0, 24)), lowest < 0);
    let digit = select(bits & 0xffffffu, 0u, lowest > 63);
    return select(digit, 0u - digit, negative);
}

// `upper * 2^24` plus a signed sum of digits.
fn with_digits(upper: vec4<u32>, sum: u32) -> vec4<u32> {
    let shifted = (upper << vec4(24u)) | vec4(0u, upper.xyz >> vec3(8u));
    return bits128_add(shifted, vec4(sum, vec3(bitcast<u32>(bitcast<i32>(sum) >> 31u))));
}

# if op == "add" and T.kind == "f"
# include "bins/fixed.wgsl"
# elif op in ("minimum", "maximum", "fmin", "fmax")
// The term that wins has the greatest key.
fn encode(x: T) -> {{ Words }} {
    # if T.kind == "f"
    let key = T_to_words(x) ^ select({{ top_bit() }}, ~{{ Words }}(), T_signbit(x));
    return select({{ inverted }}key, {{ "~" if op in ("minimum", "maximum") }}{{ Words }}(), T_isnan(x));
    # else
    return {{ inverted }}(T_to_words(x){{ " ^ " ~ top_bit() if T.kind == "i" }});
    # endif
}

fn decode(words: {{ Words }}) -> T {
    let key = {{ inverted }}words;
    # if T.kind == "f"
    return T_from_words(key ^ select(~{{ Words }}(), {{ top_bit() }}, key{{ ".y" if T.itemsize == 8 }} >= 0x80000000u));
    # else
    return T_from_words(key{{ " ^ " ~ top_bit() if T.kind == "i" }});
    # endif
}

# else
fn encode(x: T) -> {{ Words }} { return {{ inverted }}T_to_words(x); }
fn decode(words: {{ Words }}) -> T { return T_from_words({{ inverted }}words); }
# endif
