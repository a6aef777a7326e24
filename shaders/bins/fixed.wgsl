// Floats are summed as integers, in digits below the exponent, or scale, of the greatest term. If the terms are close
// enough in size, one scale serves all bins and every sum is exact. Otherwise a first stage finds each bin's own.
//
// `scales` is the table's buffer again. After the entries it holds the greatest scale of all, the inverse of the least,
// and then each bin's.

var<storage, read> scales: array<u32>;

# set digits = pitch - 1
# set precision = finfo(T).nmant + 1
# include "bins/scale.wgsl"

fn scales_start() -> u32 { return params.bins * {{ pitch }}u; }

// 0 if each bin has its own.
fn common_scale() -> u32 {
    let greatest = scales[scales_start()];
    let serves = greatest != NOT_FINITE && greatest - ~scales[scales_start() + 1u] <= {{ 24 * digits - precision }}u;
    return select(0u, greatest, serves);
}

fn scale_for(bin: u32, shared_scale: u32) -> u32 {
    if shared_scale != 0u {
        return shared_scale;
    }
    return scales[scales_start() + 2u + min(bin, params.bins - 1u)];
}

// The word of an entry that a piece of `x` goes to, and what it adds there. A bin whose scale is NOT_FINITE counts
// instead its terms that are +inf or NaN in word 0, and -inf or NaN in word 1.
fn fixed_piece(x: T, scale: u32, piece: u32) -> vec2<u32> {
    if scale == NOT_FINITE {
        return vec2(piece, u32(!T_isfinite(x) & select(u32(T_signbit(x)) == piece, piece < 2u, T_isnan(x))));
    }
    let hidden = U_shift_left(U_from_bool(T_exponent_field(x) >= {{ finfo(T).minexp }}), {{ precision - 1 }}u);
    let significand = U_bitwise_or(hidden, U_bitwise_and(T_to_bits(x), U({{ 2 ** (precision - 1) - 1 }})));
    let lowest = {{ 24 * digits - precision }} - i32(scale - scale_of(x));
    let word = u32(max(lowest, 0)) / 24u + piece;
    return vec2(word, digit_at(uint64_to_words(uint64_from_U(significand)), i32(24u * word) - lowest, T_signbit(x)));
}
