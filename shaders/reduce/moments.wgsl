// The state of var and std: a count, a mean and a sum of squared deviations, merged by Chan's formula in one pass.
// Values are taken relative to the row's first, so that a large mean costs the partial means no precision.

struct State { mean: T, squares: T, count: u32 }

fn identity() -> State { return State(T(0), T(0), 0u); }

fn lift(value: T, index: u32, origin: T) -> State {
    return State(T_subtract(value, origin), T(0), 1u);
}

fn merge(a: State, b: State) -> State {
    let count = a.count + b.count;
    let share = T_quick_divide(T_rounded_from_uint32(b.count), T_rounded_from_uint32(max(count, 1u)));
    let delta = T_fence(T_quick_subtract(b.mean, a.mean));
    let shift = T_multiply(delta, share);
    let spread = T_quick_multiply(delta, T_rounded_from_uint32(a.count));
    return State(T_add(a.mean, shift), T_fence(T_fma(shift, spread, T_add(a.squares, b.squares))), count);
}

// An infinite value, even a lone one, makes the mean infinite or NaN and the variance NaN.
fn finish(total: State) -> O {
    let variance = T_select(T(nan), T_divide(total.squares, params.divisor), T_isfinite(total.mean));
    return {{ "T_sqrt(variance)" if reducer == "std" else "variance" }};
}
