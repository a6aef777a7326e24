//! types: float
// Continuous distributions drawn by rejection. _host/random_rejection.py is the NumPy twin of this file.

// Every method accepts a fifth of its candidates or more, so the chance of running out is below 10^-24.
const MOST_TURNS = 256u;

// (log1p(x) - x) / x^2, for `x` above -1. Densities are written in it so that nothing cancels at large parameters.
fn T_log1p_curvature(x: T) -> T {
    if T_below(x, T(0.25)) {
        return T_fence(T_log1p_polynomial(x));
    }
    return T_fence(T_close_divide(T_minus(T_log1p(x), x), T_multiply(x, x)));
}

// Marsaglia and Tsang's method (2000). A shape below 1 is drawn as the next one up, times a power of a uniform.
fn T_random_gamma(index: int32, key: uint64, draw: uint64, shape: T) -> T {
    if !T_isfinite(shape) {
        return shape;
    }
    let small = T_below(shape, T(1));
    let centre = T_add(shape, T_select(T({{ -1 / 3 }}), T({{ 2 / 3 }}), small));
    let slope = T_fence(T_close_divide(T({{ 1 / 3 }}), T_sqrt(centre)));
    var step = T(0);
    for (var turn = 1u; turn <= MOST_TURNS; turn++) {
        let words = philox(index, key, draw, turn);
        let normal = T_normal_variate(words.xyzz);
        let candidate = T_multiply(normal, slope);
        let bend = T_fenced_fma(candidate, T({{ -1 / 3 }}), T_add(T_log1p_curvature(candidate), T(0.5)));
        let penalty = T_multiply(T_multiply(T_multiply(normal, normal), T({{ -1 / 3 }})), bend);
        if T_less(T(-1), candidate) & T_less_equal(penalty, T_exponential_variate(words.w, 0u)) {
            step = candidate;
            break;
        }
    }
    // centre (1 + step)^3, without rounding a small step into the sum.
    let base = T_add(step, T(1));
    let growth = T_multiply(step, T_fenced_fma(step, T_add(step, T(3)), T(3)));
    let cubed = T_multiply(T_multiply(centre, base), T_multiply(base, base));
    let result = T_select(cubed, T_fenced_fma(centre, growth, centre), T_below(step, T(0.125)));
    if small {
        let words = philox(index, key, draw, 0u);
        return T_multiply(result, T_exp(T_negative(T_divide(T_fine_exponential(words.x, words.y), T_abs(shape)))));
    }
    return result;
}

// Best and Fisher's method (1979), in half angles, which keeps it accurate at any concentration.
fn T_random_vonmises(index: int32, key: uint64, draw: uint64, kappa: T) -> T {
    let least = T_add(T(0.5), T_divide(T(0.25), T_add(T_hypot(T(0.5), kappa), kappa)));
    let half = T_multiply(least, T(0.5));
    let width = T_divide(T_sqrt(half), T_sqrt(T_add(half, kappa)));
    for (var turn = 1u; turn <= MOST_TURNS; turn++) {
        let words = philox(index, key, draw, turn);
        let angle = T_sincos_pi(T_multiply(T_signed_unit(words.x, words.y), T(0.5)));
        let rise = T_multiply(width, angle.sin);
        let level = T_divide(least, T_fenced_fma(rise, rise, T_multiply(angle.cos, angle.cos)));
        let penalty = T_minus(T_minus(level, T(1)), T_log(level));
        if T_less_equal(penalty, T_exponential_variate(words.z, words.w)) | T_isnan(kappa) {
            return T_multiply(T_atan2(rise, T_abs(angle.cos)), T(2));
        }
    }
    return T_fence(T(0));
}
