//! types: float
// Takes whole quarter turns off an angle of any size.

// The angle `quarters * pi/2 + rest`. Only the two low bits of `quarters` mean anything.
struct T_Angle { rest: T, quarters: u32 }

fn T_reduce_angle(x: T) -> T_Angle {
    if T_below(x, T({{ 2 ** (finfo(T).nmant - 6) }})) {
        let whole = T_nearest_whole(x, T_two_over_pi());
        let rest = T_residual(T_residual(x, whole.value, T_half_pi()), whole.value, T_half_pi_low());
        return T_Angle(T_fma(T_quick_negative(whole.value), T_half_pi_lowest(), rest), bitcast<u32>(whole.low_bits));
    }
    return T_reduce_huge_angle(x);
}

// The word that starts `count` bits into `high`, for a count below 32.
fn word_across(high: u32, low: u32, count: u32) -> u32 { return (high << count) | ((low >> 1u) >> (31u - count)); }

// `a * b + c + d`, low word first.
fn wide_multiply_add(a: u32, b: u32, c: u32, d: u32) -> vec2<u32> {
    let product = uint64_multiply(uint64_from_uint32(a), uint64_from_uint32(b));
    return uint64_to_words(uint64_add(uint64_add(product, uint64_from_uint32(c)), uint64_from_uint32(d)));
}

// Payne and Hanek's method: of the bits of 2/pi, only a window that depends on the exponent affects the product with
// `x` modulo 4. There are no loops, which lavapipe rations, and no indexed arrays, which would take stack.
fn T_reduce_huge_angle(x: T) -> T_Angle {
    # set width = finfo(T).nmant
    # set limbs = 2 if T.itemsize == 8 else 1
    # set length = 3 * limbs
    # set strides = [16, 8, 4, 2, 1] if T.itemsize == 8 else [2, 1]
    let start = u32(T_exponent_field(x) - {{ width - 6 }});
    # for word in range(length + 2 * strides[0])
    let table{{ 2 * strides[0] }}_{{ word }} = TWO_OVER_PI_BITS[{{ word }}];
    # endfor
    # for stride in strides
    let skips{{ stride }} = (start & {{ 32 * stride }}u) != 0u;
    # for word in range(length + stride)
    let table{{ stride }}_{{ word }} = select(table{{ 2 * stride }}_{{ word }}, table{{ 2 * stride }}_{{ word + stride }}, skips{{ stride }});
    # endfor
    # endfor

    // Words are numbered from the most significant. The product has two bits before its point.
    # for word in range(length)
    let window{{ word }} = word_across(table1_{{ word }}, table1_{{ word + 1 }}, start & 31u);
    var product{{ word }} = 0u;
    # endfor
    let significand = U_to_words(U_bitwise_or(U_bitwise_and(T_to_bits(x), U({{ 2 ** width - 1 }})), U({{ 2 ** width }})));
    var sum = vec2(0u);
    # for limb in range(limbs)
    # for word in range(length - limb) | reverse
    sum = wide_multiply_add(significand{{ [".x", ".y"][limb] if limbs == 2 else "" }}, window{{ word + limb }}, product{{ word }}, {{ "0u" if loop.first else "sum.y" }});
    product{{ word }} = sum.x;
    # endfor
    # endfor

    // Past half a quarter turn, count back from the next one.
    let quarters = (product0 + 0x20000000u) >> 30u;
    let back = bitcast<u32>(bitcast<i32>(product0 << 2u) >> 31u);
    # for word in range(2 * limbs)
    product{{ word }} ^= back;
    # endfor
    product0 &= 0x3fffffffu;

    // No float32 comes within 2^-30 of a whole number of quarter turns, and no float64 within 2^-62.
    # if T.itemsize == 8
    let empty = product0 == 0u;
    let words = select(vec3(product0, product1, product2), vec3(product1, product2, product3), empty);
    let zeros = countLeadingZeros(words.x);
    let leading = U_from_words(vec2(word_across(words.y, words.z, zeros), word_across(words.x, words.y, zeros)));
    let skipped = i32(zeros) + select(0, 32, empty);
    # else
    let zeros = countLeadingZeros(product0);
    let leading = word_across(product0, product1, zeros);
    let skipped = i32(zeros);
    # endif

    let spare = U({{ 2 ** finfo(T).nexp - 1 }});
    let turns = T_Pair(T_from_U(U_bitwise_and(leading, U_bitwise_invert(spare))), T_from_U(U_bitwise_and(leading, spare)));
    let radians = T_pair_product(turns, T_Pair(T_half_pi(), T_half_pi_low()));
    let size = T_quick_ldexp(T_add(radians.high, radians.low), {{ 2 - 8 * T.itemsize }} - skipped);
    let rest = T_select(T(nan), T_flip_sign(size, (back != 0u) != T_signbit(x)), T_isfinite(x));
    return T_Angle(rest, select(quarters, 0u - quarters, T_signbit(x)));
}
