// The values at each point of the straight lines between ascending knots.

struct Params {
    count: u32, points_offset: u32,
    length: u32, knots_offset: u32, heights_offset: u32,
    // Where in `ends` the values before the first knot and after the last are.
    left: u32, right: u32,
}

var<storage, read> points: Elements<T>;
var<storage, read> knots: Elements<T>;
var<storage, read> heights: Elements<T>;
var<storage, read> ends: Elements<T>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn knot(index: u32) -> T { return knots_load(params.knots_offset + index); }
fn height(index: u32) -> T { return heights_load(params.heights_offset + index); }

fn value_at(point: T) -> T {
    let last = params.length - 1u;
    // As in NumPy, a lone knot gives its height even at NaN.
    if T_isnan(point) && last > 0u {
        return point;
    }
    if T_less(point, knot(0u)) {
        return ends_load(params.left);
    }
    if T_less(knot(last), point) {
        return ends_load(params.right);
    }
    // The last knot at or before the point is one of `choices` from `low`.
    var low = 0u;
    for (var choices = params.length; choices > 1u; choices -= choices / 2u) {
        low += select(0u, choices / 2u, T_less_equal(knot(low + choices / 2u), point));
    }
    let start = knot(low);
    let before = height(low);
    if low == last || T_equal(start, point) {
        return before;
    }
    let stop = knot(low + 1u);
    let after = height(low + 1u);
    let slope = T_divide(T_subtract(after, before), T_subtract(stop, start));
    let forward = T_add(T_multiply(slope, T_subtract(point, start)), before);
    if !T_isnan(forward) {
        return forward;
    }
    // An infinite knot or height may still give a number from the other end.
    let backward = T_add(T_multiply(slope, T_subtract(point, stop)), after);
    return T_select(backward, before, T_isnan(backward) && T_equal(before, after));
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index < params.count {
        out_store(index, value_at(points_load(params.points_offset + index)));
    }
}
