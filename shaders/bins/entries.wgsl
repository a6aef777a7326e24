// What a table holds for each bin, in words that integer atomics combine, so that the order of threads cannot matter.
// Words that are all zero change nothing. `tally.wgsl` fills them in one or two stages:
//   count           how many terms there are
//   sum, or, xor    of the terms' bits; an `and` is the `or` of their inverses
//   top, rest       the greatest key's top word, and then the greatest lower word among keys with that top
//   scale, fixed    the greatest exponent, and then the sum of the floats as integers on that scale

# set Words = words_type(T.itemsize)
# set inverted = "~" if op in ("bitwise_and", "minimum", "fmin") else ""

# macro top_bit()
{{ "vec2(0u, 0x80000000u)" if T.itemsize == 8 else "%du" % 2 ** (8 * T.itemsize - 1) }}
# endmacro

# if op == "add" and T.kind == "f"
// The exponent field of infinity and NaN. Such a bin counts its terms that are not below zero, and those not above.
const NOT_FINITE = {{ 2 * finfo(T).maxexp - 1 }}u;

// 0 for -0 alone, which changes no sum.
fn scale_of(x: T) -> u32 {
    return max(T_size(x) >> {{ finfo(T).nmant % 32 }}u, u32(!(T_iszero(x) & T_signbit(x))));
}

// `x` in the upper words of 128 bits. The greatest term leaves room for the sign, and `headroom` bits for carries.
fn to_fixed(x: T, scale: u32) -> vec4<u32> {
    let hidden = U_shift_left(U_from_bool(T_exponent_field(x) >= {{ finfo(T).minexp }}), {{ 8 * T.itemsize - 1 }}u);
    let fraction = U_bitwise_and(U_shift_left(T_to_bits(x), {{ finfo(T).nexp }}u), U({{ 2 ** (8 * T.itemsize - 1) - 1 }}));
    let aligned = vec4(0u, 0u, {{ "0u, " if T.itemsize == 4 }}U_to_words(U_bitwise_or(hidden, fraction)));
    let shifted = bits128_shift_sticky(aligned, min(1u + params.headroom + scale - scale_of(x), 127u));
    # if T.itemsize == 8
    let rounded = vec4(0u, bits128_add(shifted, vec4(0x80000000u, 0u, 0u, 0u)).yzw);
    # else
    let rounded = vec4(0u, 0u, bits128_add(shifted, vec4(0u, 0x80000000u, 0u, 0u)).zw);
    # endif
    let counts = vec2(u32(T_isnan(x) | !T_signbit(x)), u32(T_isnan(x) | T_signbit(x))) * u32(!T_isfinite(x));
    return select(bits128_negate_if(rounded, T_signbit(x)), vec4(0u, 0u, counts), scale == NOT_FINITE);
}

fn from_fixed(sum: vec4<u32>, scale: u32) -> T {
    if scale == NOT_FINITE {
        return T_select(T_select(T(nan), T(inf), sum.w == 0u), T(-inf), sum.z == 0u);
    }
    let negative = sum.w >= 0x80000000u;
    let magnitude = bits128_negate_if(sum, negative);
    let dropped = 64u - bits64_leading_zeros(magnitude.zw);
    let leading = T_from_uint64(uint64_from_words(bits128_shift_sticky(magnitude, dropped).xy));
    return T_ldexp(T_flip_sign(leading, negative), i32(scale + params.headroom + dropped) - {{ finfo(T).maxexp + 125 }});
}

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
