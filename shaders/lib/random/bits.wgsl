//! types: all
// Random numbers as pure functions of an element's index, a generator's key, and the number of the draw.
// _host/random_bits.py is the NumPy twin of this file.

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). An element that needs more than four words counts up `turn`.
fn philox(index: int32, key: uint64, draw: uint64, turn: u32) -> vec4<u32> {
    var words = vec4(bitcast<u32>(index), turn, uint64_to_words(draw));
    var round_key = uint64_to_words(key);
    // FXC takes minutes over ten unrolled rounds. Elsewhere they stay unrolled, because Mesa 22 rations iterations.
    # for _ in range(1 if device.through_hlsl else 10)
    {{ "for (var turns = params.zero; turns < 10u; turns++)" if device.through_hlsl else "" }} {
        words = philox_round(words, round_key);
        round_key += vec2(0x9e3779b9u, 0xbb67ae85u);
    }
    # endfor
    return words;
}

fn philox_round(words: vec4<u32>, key: vec2<u32>) -> vec4<u32> {
    let first = wide_multiply_add(words.x, 0xd2511f53u, 0u, 0u);
    let second = wide_multiply_add(words.z, 0xcd9e8d57u, 0u, 0u);
    return vec4(second.y ^ words.y ^ key.x, second.x, first.y ^ words.w ^ key.y, first.x);
}

// A multiple of the dtype's spacing below 1, in [0, 1).
fn T_unit_interval(high: u32, low: u32) -> T {
    # if T.itemsize == 8
    return T_fenced_fma(T_rounded_from_uint32(low >> 11u), T({{ 2.0 ** -53 }}), T_fraction_of_word(high));
    # else
    return T_multiply(T_rounded_from_uint32(high >> 8u), T({{ 2.0 ** -24 }}));
    # endif
}

fn T_fraction_of_word(word: u32) -> T { return T_multiply(T_from_uint32(word), T({{ 2.0 ** -32 }})); }

// In (0, 1]. Small values keep all their bits, which gives a tail its reach. The last bit of `low` is not used.
fn T_fine_unit(high: u32, low: u32) -> T {
    return T_fenced_fma(T_from_uint32(low | 1u), T({{ 2.0 ** -64 }}), T_fraction_of_word(high));
}

fn T_signed_unit(high: u32, low: u32) -> T { return T_flip_sign(T_fine_unit(high, low), (low & 1u) != 0u); }

fn T_exponential_variate(high: u32, low: u32) -> T {
    return T_abs(T_log_of_octave(T_normal_octave(T_fine_unit(high, low), 0)));
}

// An exponential variate whose small values keep their bits too. It is never 0.
fn T_fine_exponential(high: u32, low: u32) -> T {
    let half = T_multiply(T_fine_unit(high, low), T(0.5));
    var parts = T_normal_octave(half, 0);
    if (low & 1u) != 0u && T_below(half, T(0.25)) {
        parts = T_Octave(T_negative(half), T(0));
    } else if (low & 1u) != 0u {
        parts = T_normal_octave(T_minus(T(1), half), 0);
    }
    return T_abs(T_log_of_octave(parts));
}

// Box and Muller's method. The angle is drawn as a quadrant and a part within pi/4 of its axis.
fn T_normal_variate(words: vec4<u32>) -> T {
    let radius = T_close_sqrt(T_multiply(T_exponential_variate(words.x, words.y), T(2)));
    let angle = T_multiply(T_minus(T_unit_interval(words.z, words.w), T(0.5)), T_half_pi());
    return T_multiply(radius, T_turned_sine(T_small_sincos(angle), words.w));
}

fn T_random_uniform(index: int32, key: uint64, draw: uint64) -> T {
    let words = philox(index, key, draw, 0u);
    return T_unit_interval(words.x, words.y);
}

fn T_random_exponential(index: int32, key: uint64, draw: uint64) -> T {
    let words = philox(index, key, draw, 0u);
    return T_fence(T_exponential_variate(words.x, words.y));
}

fn T_random_signed_unit(index: int32, key: uint64, draw: uint64) -> T {
    let words = philox(index, key, draw, 0u);
    return T_signed_unit(words.x, words.y);
}

fn T_random_fine_exponential(index: int32, key: uint64, draw: uint64) -> T {
    let words = philox(index, key, draw, 0u);
    return T_fence(T_fine_exponential(words.x, words.y));
}

fn T_random_normal(index: int32, key: uint64, draw: uint64) -> T {
    return T_normal_variate(philox(index, key, draw, 0u));
}

// From `low` to `high`, both included: 128 bits as a fraction, times the count. The bias is below 2^-64.
fn T_random_integer(index: int32, key: uint64, draw: uint64, low: T, high: T) -> T {
    let words = philox(index, key, draw, 0u);
    let span = uint64_to_words(uint64_subtract(uint64_from_T(high), uint64_from_T(low)));
    // The count is `span + 1`, so each word is also added once.
    var carry = vec2(0u);
    # for word in "wzyx"
    let {{ word }}_part = wide_multiply_add(words.{{ word }}, span.x, words.{{ word }}, carry.x);
    carry = wide_multiply_add(words.{{ word }}, {{ "span.y" if T.itemsize == 8 else "0u" }}, {{ word }}_part.y, carry.y);
    # endfor
    return T_from_uint64(uint64_add(uint64_from_T(low), uint64_from_words(carry)));
}
