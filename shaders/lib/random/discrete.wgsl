//! types: float
// Counts, computed in T and returned as int64. _host/random_rejection.py is the NumPy twin of this file.
// A candidate is an offset from the mean's whole part, so it keeps its last digits however large the mean is.

// The logarithm of the Poisson probability of `count`, in Loader's form. `gap` is `count - mean`.
fn T_log_poisson(count: T, mean: T, gap: T) -> T {
    if T_iszero(count) {
        return T_negative(mean);
    }
    let excess = T_fence(T_close_divide(gap, mean));
    var deviance: T;
    if T_below(excess, T(0.25)) {
        let curvature = T_fence(T_log1p_polynomial(excess));
        deviance = T_multiply(T_multiply(gap, excess), T_fenced_fma(T_add(excess, T(1)), curvature, T(1)));
    } else {
        deviance = T_fenced_fma(count, T_log(T_fence(T_close_divide(count, mean))), T_negative(gap));
    }
    let stirling = T_fenced_fma(T_log(count), T(0.5), T_add(T_stirling_rest(count), T_log_root_two_pi()));
    return T_negative(T_add(deviance, stirling));
}

fn T_whole_plus(whole: T, offset: T) -> int64 { return int64_add(int64_from_T(whole), int64_from_T(offset)); }

// Counts the arrivals of a Poisson process. The first is timed apart, so that a tiny mean keeps its chance.
fn T_poisson_arrivals(index: int32, key: uint64, draw: uint64, mean: T) -> u32 {
    let opening = philox(index, key, draw, 0u);
    let first = T_fine_exponential(opening.x, opening.y);
    if !T_less(first, mean) {
        return 0u;
    }
    let limit = T_exp(T_minus(first, mean));
    var product = T(1);
    var count = 1u;
    for (var turn = 1u; turn <= MOST_TURNS && T_quick_less(limit, product); turn++) {
        let words = philox(index, key, draw, turn);
        # for word in "xyzw"
        product = T_multiply(product, T_fraction_of_word(words.{{ word }}));
        count += u32(T_quick_less(limit, product));
        # endfor
    }
    return count;
}

// From a mean of 10 on, Hörmann's transformed rejection with a squeeze (1993).
fn T_random_poisson(index: int32, key: uint64, draw: uint64, mean: T) -> int64 {
    if !T_less_equal(T(10), mean) {
        return int64_from_uint32(T_poisson_arrivals(index, key, draw, mean));
    }
    let whole = T_trunc(mean);
    let fraction = T_minus(mean, whole);
    let width = T_fenced_fma(T_close_sqrt(mean), T(2.53), T(0.931));
    let flare = T_fenced_fma(width, T(0.02483), T(-0.059));
    let area = T_add(T(1.1239), T_fence(T_close_divide(T(1.1328), T_minus(width, T(3.4)))));
    let squeeze = T_minus(T(0.9277), T_fence(T_close_divide(T(3.6224), T_minus(width, T(2)))));
    var offset = T(0);
    for (var turn = 1u; turn <= MOST_TURNS; turn++) {
        let words = philox(index, key, draw, turn);
        let margin = T_multiply(T_fine_unit(words.x, words.y), T(0.5));
        let height = T_fine_unit(words.z, words.w);
        let stretch = T_fence(T_close_divide(flare, margin));
        let side = T_flip_sign(T_minus(T(0.5), margin), (words.y & 1u) != 0u);
        let candidate = T_floor(T_fenced_fma(T_fenced_fma(stretch, T(2), width), side, T_add(fraction, T(0.43))));
        let count = T_add(whole, candidate);
        var accepted = T_quick_less(T(0.07), margin) & T_quick_less(height, squeeze);
        if !accepted & !T_signbit(count) & (T_quick_less(T(0.013), margin) | T_quick_less(height, margin)) {
            let slope = T_add(T_fence(T_close_divide(stretch, margin)), width);
            let level = T_log(T_fence(T_close_divide(T_multiply(height, area), slope)));
            accepted = T_less_equal(level, T_log_poisson(count, mean, T_minus(candidate, fraction)));
        }
        if accepted {
            offset = candidate;
            break;
        }
    }
    return T_whole_plus(whole, offset);
}

// Poisson counts with fixed totals. Two cells make the binomial distribution, and two rows of two the hypergeometric.
// An offset adds to the first and fourth of `counts`, and takes from the others.
struct T_Table { cells: i32, counts: array<T, 4>, means: array<T, 4> }

fn T_log_table(given: T_Table, offset: T) -> T {
    var table = given;
    var sum = T(0);
    var possible = true;
    for (var cell = 0; cell < table.cells; cell++) {
        let change = T_flip_sign(offset, (cell == 1) | (cell == 2));
        let count = T_add(table.counts[cell], change);
        let gap = T_add(T_minus(table.counts[cell], table.means[cell]), change);
        possible &= !T_less(count, T(0));
        sum = T_add(sum, T_log_poisson(count, table.means[cell], gap));
    }
    return T_select(T(-1e30), sum, possible);
}

// The first cell's count, by Stadlober's ratio of uniforms (1989). The mode is at the offset 0 or 1.
fn T_table_count(index: int32, key: uint64, draw: uint64, table: T_Table, variance: T) -> int64 {
    let centre = T_add(T_minus(table.means[0], table.counts[0]), T(0.5));
    let width = T_fenced_fma(T_close_sqrt(T_add(variance, T(0.5))), T(0.8577638849607068), T(0.4494580810294494));
    var peak = T(-1e30);
    var offset = T(0);
    // The first two turns find the peak, which keeps one copy of the density in the kernel.
    for (var turn = 0u; turn < MOST_TURNS + 2u; turn++) {
        let words = philox(index, key, draw, turn);
        let height = T_fine_unit(words.z, words.w);
        let ratio = T_fence(T_close_divide(T_signed_unit(words.x, words.y), height));
        let candidate = T_select(T_floor(T_fenced_fma(ratio, width, centre)), T_from_uint32(turn), turn < 2u);
        let level = T_log_table(table, candidate);
        if turn < 2u {
            offset = T_select(offset, candidate, T_less(peak, level));
            peak = T_maximum(peak, level);
        } else if T_less_equal(T_fenced_fma(T_log(height), T(2), peak), level) {
            offset = candidate;
            break;
        }
    }
    return T_whole_plus(table.counts[0], offset);
}

// Counts the exponential clocks, of `trials` in all, that ring before a time. They ring in order.
fn T_binomial_arrivals(index: int32, key: uint64, draw: uint64, trials: T, chance: T) -> u32 {
    var time_left = T_negative(T_log1p(T_negative(chance)));
    var count = 0u;
    for (; count < MOST_TURNS; count++) {
        let running = T_minus(trials, T_from_uint32(count));
        if T_iszero(running) {
            break;
        }
        let words = philox(index, key, draw, count);
        time_left = T_minus(time_left, T_fence(T_close_divide(T_fine_exponential(words.x, words.y), running)));
        if T_signbit(time_left) {
            break;
        }
    }
    return count;
}

// `chance` is at most a half.
fn T_random_binomial(index: int32, key: uint64, draw: uint64, trials: T, chance: T) -> int64 {
    let mean = T_multiply(trials, chance);
    if T_below(mean, T(10)) {
        return int64_from_uint32(T_binomial_arrivals(index, key, draw, trials, chance));
    }
    let whole = T_trunc(mean);
    let counts = array<T, 4>(whole, T_minus(trials, whole), T(0), T(0));
    let table = T_Table(2, counts, array<T, 4>(mean, T_minus(trials, mean), T(0), T(0)));
    return T_table_count(index, key, draw, table, T_multiply(mean, T_minus(T(1), chance)));
}

fn T_random_hypergeometric(index: int32, key: uint64, draw: uint64, good: T, bad: T, taken: T) -> int64 {
    let total = T_add(good, bad);
    let left = T_minus(total, taken);
    let good_share = T_divide(good, T_maximum(total, T(1)));
    let bad_share = T_divide(bad, T_maximum(total, T(1)));
    let mean = T_multiply(taken, good_share);
    let means = array<T, 4>(mean, T_multiply(left, good_share), T_multiply(taken, bad_share), T_multiply(left, bad_share));
    let whole = T_trunc(mean);
    let counts = array<T, 4>(whole, T_minus(good, whole), T_minus(taken, whole), T_minus(bad, T_minus(taken, whole)));
    let variance = T_divide(T_multiply(mean, means[3]), T_maximum(T_minus(total, T(1)), T(1)));
    return T_table_count(index, key, draw, T_Table(4, counts, means), variance);
}

// Devroye's method (1986), from a Pareto distribution that is cut off where int64 ends. `power` is the exponent less 1.
fn T_random_zipf(index: int32, key: uint64, draw: uint64, power: T) -> int64 {
    let decay = T_negative(power);
    let kept = T_expm1(T_multiply(decay, T(43.66827237527655)));
    let limit = T_expm1(T_multiply(decay, T(0.6931471805599453)));
    for (var turn = 1u; turn <= MOST_TURNS; turn++) {
        let words = philox(index, key, draw, turn);
        let logarithm = T_divide(T_log1p(T_multiply(T_fine_unit(words.x, words.y), kept)), decay);
        let candidate = T_trunc(T_exp(logarithm));
        let cell = T_multiply(candidate, T_expm1(T_multiply(decay, T_log1p(T_divide(T(1), candidate)))));
        let fits = T_below(candidate, T({{ 2 ** 63 }}));
        if fits & T_less_equal(limit, T_multiply(cell, T_fine_unit(words.z, words.w))) {
            return int64_from_T(candidate);
        }
    }
    return int64(1);
}
