//! types: float64
//! when: not native_float64
// IEEE binary64 in integer arithmetic: rounded to nearest even, with subnormals. Drivers inline every call, so each
// operation is short and has no branch: it computes the finite case, then selects a special one over it.

struct T { words: vec2<u32> }

fn T_from_words(words: vec2<u32>) -> T { return T(words); }
fn T_to_words(x: T) -> vec2<u32> { return x.words; }
fn T_from_bits(bits: U) -> T { return T(U_to_words(bits)); }
fn T_to_bits(x: T) -> U { return U_from_words(x.words); }
fn T_select(otherwise: T, chosen: T, condition: bool) -> T { return T(select(otherwise.words, chosen.words, condition)); }

// Compilers cannot reorder integer arithmetic into another result, so nothing needs hiding from them.
fn T_fence(x: T) -> T { return x; }
fn T_flip_sign(x: T, flip: bool) -> T { return T(vec2(x.words.x, x.words.y ^ (u32(flip) << 31u))); }

// One word that tells the kinds apart: 0 for zero, T_INFINITE for infinity, and more than that for NaN.
fn T_kind(x: T) -> u32 { return (x.words.y & 0x7fffffffu) | min(x.words.x, 1u); }
const T_INFINITE = 0x7ff00000u;
const T_QUIET_NAN = 0x7ff80000u;

fn T_isnan(x: T) -> bool { return T_kind(x) > T_INFINITE; }
fn T_isinf(x: T) -> bool { return T_kind(x) == T_INFINITE; }
fn T_isfinite(x: T) -> bool { return T_kind(x) < T_INFINITE; }
fn T_iszero(x: T) -> bool { return T_kind(x) == 0u; }

// A magnitude, `significand` * 2^(exponent - 1023 - 62).
struct T_Parts { significand: vec2<u32>, exponent: i32 }

// Bit 62 leads, unless the number is subnormal or zero.
fn T_split(x: T) -> T_Parts {
    let field = (x.words.y >> 20u) & 0x7ffu;
    let high = (x.words.y & 0xfffffu) | (min(field, 1u) << 20u);
    return T_Parts(vec2(x.words.x << 10u, (high << 10u) | (x.words.x >> 22u)), i32(max(field, 1u)));
}

// Bit 62 leads. Zero gets an exponent so low that no product with it outweighs an addend.
fn T_split_normalised(x: T) -> T_Parts {
    let parts = T_split(x);
    let shift = bits64_leading_zeros(parts.significand) - 1u;
    return T_Parts(bits64_shift_left(parts.significand, shift), select(parts.exponent - i32(shift), -4096, shift == 63u));
}

// Rounds parts whose exponent is not negative. The sign is the top bit of `sign`. A significand with a sticky bit must
// reach bit 54.
fn T_join(sign: u32, significand: vec2<u32>, exponent: u32) -> T {
    let shift = min(bits64_leading_zeros(significand), exponent);
    let full = bits64_shift_left(significand, shift);
    // The leading bit, and any carry from rounding, add themselves to the exponent's field.
    let field = select(0u, min(exponent - shift, 2046u), full.y >= 0x80000000u);
    let kept = vec2((full.x >> 11u) | (full.y << 21u), (full.y >> 11u) + (field << 20u));
    let rounded = bits64_add(kept, vec2(((full.x & 0x7ffu) + (kept.x & 1u) + 0x3ffu) >> 11u, 0u));
    return T(vec2(select(rounded.x, 0u, rounded.y >= T_INFINITE), min(rounded.y, T_INFINITE) | (sign & 0x80000000u)));
}

// For any exponent.
fn T_join_tiny(sign: u32, significand: vec2<u32>, exponent: i32) -> T {
    return T_join(sign, bits64_shift_sticky(significand, u32(max(-exponent, 0))), u32(max(exponent, 0)));
}

// `finite`, unless the result is NaN, or else an infinity with the top bit of `sign`.
fn T_unless_special(finite: T, invalid: bool, infinite: bool, sign: u32) -> T {
    let special = select(T_INFINITE | (sign & 0x80000000u), T_QUIET_NAN, invalid);
    return T(select(finite.words, vec2(0u, special), invalid | infinite));
}

fn T_add(a: T, b: T) -> T {
    let swap = bits64_less(a.words & vec2(~0u, 0x7fffffffu), b.words & vec2(~0u, 0x7fffffffu));
    let larger = T(select(a.words, b.words, swap));
    let x = T_split(larger);
    let y = T_split(T(select(b.words, a.words, swap)));
    let opposite = (a.words.y ^ b.words.y) >= 0x80000000u;
    let aligned = bits64_shift_sticky(y.significand, u32(x.exponent - y.exponent));
    let total = bits64_add(x.significand, bits64_negate_if(aligned, opposite));
    let cancelled = opposite & ((total.x | total.y) == 0u);
    let sum = T_join(select(larger.words.y, 0u, cancelled), total, u32(x.exponent));
    let kind = T_kind(larger);
    return T_unless_special(sum, kind + u32(cancelled) > T_INFINITE, kind == T_INFINITE, larger.words.y);
}

fn T_subtract(a: T, b: T) -> T { return T_add(a, T(b.words ^ vec2(0u, 0x80000000u))); }

fn T_product_is_invalid(a_kind: u32, b_kind: u32) -> bool {
    return max(a_kind, b_kind) + u32(min(a_kind, b_kind) == 0u) > T_INFINITE;
}

fn T_multiply(a: T, b: T) -> T {
    let x = T_split_normalised(a);
    let y = T_split_normalised(b);
    let exact = bits128_product(x.significand, y.significand);
    let sign = a.words.y ^ b.words.y;
    let product = T_join_tiny(sign, vec2(exact.z | min(exact.x | exact.y, 1u), exact.w), x.exponent + y.exponent - 1021);
    let kinds = vec2(T_kind(a), T_kind(b));
    return T_unless_special(product, T_product_is_invalid(kinds.x, kinds.y), max(kinds.x, kinds.y) == T_INFINITE, sign);
}

// Always rounds once, whatever `device.fused_fma` says.
fn T_fma(a: T, b: T, c: T) -> T {
    let x = T_split_normalised(a);
    let y = T_split_normalised(b);
    let z = T_split_normalised(c);
    let product_sign = a.words.y ^ b.words.y;
    let opposite = (product_sign ^ c.words.y) >= 0x80000000u;

    // Both terms in 128 bits. Their lowest 20 are clear, so an alignment loses bits only where little can cancel.
    let product = bits128_product(x.significand, y.significand);
    let addend = vec4(0u, 0u, z.significand);
    let lead = x.exponent + y.exponent - 1021 - z.exponent;
    let aligned = bits128_shift_sticky(select(product, addend, lead > 0), u32(min(abs(lead), 127)));
    let total = bits128_add(select(addend, product, lead > 0), bits128_negate_if(aligned, opposite));
    let reversed = opposite & (total.w >= 0x80000000u);
    let exact = bits128_negate_if(total, reversed);
    let sign = select(c.words.y, product_sign, (lead > 0) != reversed);

    // Down to 64 bits: the upper half, the lower half, or 64 bits between them.
    let zeros = bits64_leading_zeros(exact.zw);
    let significand = bits128_shift_sticky(exact, 64u - zeros).xy;
    let cancelled = opposite & ((significand.x | significand.y) == 0u);
    let sum = T_join_tiny(select(sign, 0u, cancelled), significand, z.exponent + max(lead, 0) - i32(zeros));

    let kinds = vec3(T_kind(a), T_kind(b), T_kind(c));
    let infinite_product = max(kinds.x, kinds.y) == T_INFINITE;
    let invalid = T_product_is_invalid(kinds.x, kinds.y) | (kinds.z + u32(infinite_product & opposite) > T_INFINITE);
    let infinite_sign = select(c.words.y, product_sign, infinite_product);
    return T_unless_special(sum, invalid, infinite_product | (kinds.z == T_INFINITE), infinite_sign);
}

// Long division with three digits of 18 bits. The remainder stays below twice the divisor, so its terms may wrap.
fn T_divide(a: T, b: T) -> T {
    let x = T_split_normalised(a);
    let y = T_split_normalised(b);
    let divisor = y.significand | vec2(0u, 0x40000000u);
    let inverse = UNDERESTIMATE * 262144.0 / bits64_estimate(divisor);
    var quotient = vec2(0u);
    var rest = x.significand;
    # for _ in range(3)
    {
        let digit = vec2(u32(bits64_estimate(rest) * inverse), 0u);
        quotient = bits64_add(bits64_shift_left(quotient, 18u), digit);
        rest = bits64_subtract(bits64_shift_left(rest, 18u), bits64_multiply(divisor, digit));
    }
    # endfor
    let sign = a.words.y ^ b.words.y;
    let kinds = vec2(T_kind(a), T_kind(b));
    let exponent = select(x.exponent - y.exponent + 1030, -4096, kinds.y == T_INFINITE);
    let finite = T_join_tiny(sign, T_settle(quotient, rest, divisor), exponent);
    let infinite = (kinds.x == T_INFINITE) | (kinds.y == 0u);
    let invalid = (max(kinds.x, kinds.y) > T_INFINITE) | (infinite & (kinds.x == kinds.y));
    return T_unless_special(finite, invalid, infinite, sign);
}

// Adds one to `digits` if the remainder holds a whole `unit`, and appends a sticky bit for what is then left.
fn T_settle(digits: vec2<u32>, rest: vec2<u32>, unit: vec2<u32>) -> vec2<u32> {
    let exact = all(rest == vec2(0u)) | all(rest == unit);
    return bits64_add(bits64_shift_left(digits, 1u), vec2(select(2u, 0u, bits64_less(rest, unit)) + u32(!exact), 0u));
}

// A root of 27 bits, of which 19 are right, gains digits of 9 and 18 bits. `rest` is the radicand less its square.
fn T_sqrt(a: T) -> T {
    let x = T_split_normalised(a);
    let radicand = bits64_shift_right(x.significand | vec2(0u, 0x40000000u), 9u + u32(x.exponent & 1));
    let inverse = UNDERESTIMATE * inverseSqrt(bits64_estimate(radicand));
    var root = vec2(u32(bits64_estimate(radicand) * inverse), 0u);
    var rest = bits64_subtract(radicand, bits64_product(root.x, root.x));
    # for gained, width in ((0, 9), (9, 18))
    {
        let digit = vec2(u32(bits64_estimate(rest) * inverse * 0x1p{{ width - gained - 1 }}f), 0u);
        let shifted = bits64_shift_left(root, {{ width }}u);
        root = bits64_add(shifted, digit);
        rest = bits64_subtract(bits64_shift_left(rest, {{ 2 * width }}u), bits64_multiply(bits64_add(shifted, root), digit));
    }
    # endfor
    let significand = T_settle(root, rest, bits64_shift_left(root, 1u) | vec2(1u, 0u));
    let finite = T_join(0u, significand, u32(x.exponent + 1039) >> 1u);
    let kind = T_kind(a);
    let invalid = (kind > T_INFINITE) | (a.words.y >= 0x80000000u);
    return T_select(T_unless_special(finite, invalid, kind == T_INFINITE, 0u), a, kind == 0u);
}

fn T_quick_negative(x: T) -> T { return T_flip_sign(x, true); }
fn T_quick_add(a: T, b: T) -> T { return T_add(a, b); }
fn T_quick_subtract(a: T, b: T) -> T { return T_subtract(a, b); }
fn T_quick_multiply(a: T, b: T) -> T { return T_multiply(a, b); }
fn T_quick_divide(a: T, b: T) -> T { return T_divide(a, b); }
fn T_quick_sqrt(x: T) -> T { return T_sqrt(x); }
fn T_quick_less(a: T, b: T) -> bool { return T_less(a, b); }

fn T_rounded_from_S(x: S) -> T {
    # if S == T
    return x;
    # elif S.kind == "f"
    let bits = bitcast<u32>(x);
    let magnitude = bits & 0x7fffffffu;
    let exponent = max(magnitude >> 23u, 1u);
    let finite = T_join(bits, vec2(0u, magnitude - ((exponent - 1u) << 23u)), exponent + 903u);
    return T_unless_special(finite, magnitude > 0x7f800000u, magnitude == 0x7f800000u, bits);
    # else
    let words = uint64_to_words(uint64_from_S(x));
    let sign = {{ "words.y" if S.kind == "i" else "0u" }};
    return T_join(sign, bits64_negate_if(words, sign >= 0x80000000u), 1085u);
    # endif
}
