//! types: float
// The histogram bin of a number, among `count` bins whose edges are `start + step * i`, computed in S and rounded to T.

fn T_edge_spaced_in_S(index: i32, start: S, step: S) -> T {
    return T_from_S(S_add(S_multiply(S_from_int32(index), step), start));
}

// -1 outside [first, last]. `scale` is the bins in a unit, and `margin` bounds the rounding errors, in bins.
fn T_bin_spaced_in_S(x: T, first: T, last: T, scale: T, margin: T, start: S, step: S, count: i32) -> i32 {
    if !(T_less_equal(first, x) && T_less_equal(x, last)) {
        return -1;
    }
    let position = T_multiply(T_subtract(x, first), scale);
    let guess = min(int32_from_T(position), count - 1);
    let within = T_subtract(position, T_from_int32(guess));
    // Only a number close to an edge is compared with it, since S may be far slower than T.
    if T_less(margin, within) && T_less(within, T_subtract(T(1), margin)) {
        return guess;
    }
    if T_less(x, T_edge_spaced_in_S(guess, start, step)) {
        return guess - 1;
    }
    return min(guess + i32(T_less_equal(T_edge_spaced_in_S(guess + 1, start, step), x)), count - 1);
}
