// The distances from each row of `a` to the rows in some blocks of `b`, one thread to a distance.
// NaN, and a row past the end of `b`, count as infinitely far.

struct Params {
    count: u32, columns: u32, depth: u32,
    // The rows of `b` in a block, and the blocks for each row of `a`.
    block: u32, blocks: u32,
    a_offset: u32, b_offset: u32, weights_offset: u32, chosen_offset: u32,
    exponent: T,
}

var<storage, read> a: Elements<T>;
var<storage, read> b: Elements<T>;
var<storage, read> weights: Elements<T>;
var<storage, read> chosen: array<u32>;
var<storage, read_write> out: Elements<T>;

# include "distance/term.wgsl"

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let choice = index / params.block;
    let column = chosen[params.chosen_offset + choice] * params.block + index % params.block;
    let first = params.a_offset + choice / params.blocks * params.depth;
    let second = params.b_offset + min(column, params.columns - 1u) * params.depth;
    var sum = T(0);
    for (var k = 0u; k < params.depth; k++) {
        sum = accumulated(sum, a_load(first + k), b_load(second + k), weight_at(k));
    }
    out_store(index, T_select(T(inf), lesser(T(inf), sum), column < params.columns));
}
