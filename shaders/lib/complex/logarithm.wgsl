//! types: complex
// Logarithms and powers.

// `offset + |z|^2`, accurate however much of it cancels.
fn T_norm_plus(z: T, offset: R) -> R {
    let upright = R_below(z.re, z.im);
    let large = R_select(z.re, z.im, upright);
    let small = R_select(z.im, z.re, upright);
    let one = R_exact_product(large, large);
    let other = R_exact_product(small, small);
    let first = R_exact_sum(one.high, offset);
    let second = R_exact_sum(first.high, other.high);
    let lows = R_exact_sum(one.low, other.low);
    return R_add(R_add(R_add(second.high, lows.high), R_add(first.low, second.low)), lows.low);
}

// The octave of |z|^2, or of |1 + z|^2 if `successor`.
fn T_norm_octave(z: T, successor: bool) -> R_Octave {
    let direct = successor & (T_top_exponent(z) < 1) & R_less(R(-0.5), z.re);
    let w = T(R_select(z.re, R_add(z.re, R(1)), successor & !direct), z.im);
    let k = T_even_exponent(w);
    if direct | (u32(T_top_exponent(w) + 1) < 2u) {
        return R_octave_of_successor(T_norm_plus(w, R_select(R(-1), R_add(z.re, z.re), direct)));
    }
    let parts = R_octave(R_select(T_norm(T_times_power_of_two(w, -k)), R(inf), T_isinf(w)));
    return R_Octave(parts.excess, R_add(parts.exponent, R_rounded_from_int32(2 * k)));
}

fn T_log(z: T) -> T {
    return T(R_multiply(R_log_of_octave(T_norm_octave(z, false)), R(0.5)), R_atan2(z.im, z.re));
}

fn T_log1p(z: T) -> T {
    return T(R_multiply(R_log_of_octave(T_norm_octave(z, true)), R(0.5)), R_atan2(z.im, R_add(z.re, R(1))));
}

fn T_log2(z: T) -> T { return T_times_real(T_log(z), R_log2_e()); }
fn T_log10(z: T) -> T { return T_times_real(T_log(z), R_log10_e()); }

fn T_repeated_product(z: T, count: u32) -> T {
    var product = z;
    for (var bit = (1u << firstLeadingBit(count)) >> 1u; bit != 0u; bit >>= 1u) {
        product = T_multiply(product, product);
        if (count & bit) != 0u {
            product = T_multiply(product, z);
        }
    }
    return product;
}

// As in NumPy, whole exponents below 100 are multiplied out, so that small Gaussian integers stay exact.
fn T_pow(z: T, w: T) -> T {
    if T_iszero(w) {
        return T(1);
    }
    if T_iszero(z) {
        return T_select(T(R(nan), R(nan)), T(0), R_less(R(0), w.re));
    }
    if R_iszero(w.im) & R_below(w.re, R(100)) & R_is_whole(w.re) {
        var product = T_repeated_product(z, u32(int32_truncated_from_R(R_abs(w.re))));
        if R_signbit(w.re) {
            product = T_reciprocal(product);
        }
        if (T_isfinite(product) & !T_iszero(product)) | !T_isfinite(z) {
            return product;
        }
    }
    return T_exp(T_multiply(w, T_log(z)));
}
