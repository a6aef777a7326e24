// Reads what mark.wgsl has written, a tile for each workgroup.

var<storage, read> bits: array<u32>;
// How many bits are set up to the end of each tile.
var<storage, read> ends: array<u32>;

const WORKGROUP_SIZE = 256u;
alias Counts = u32;

# include "scan/threads.wgsl"

// Each word of the tile, and how many bits are set before it in all.
var<workgroup> words: array<vec2<u32>, WORKGROUP_SIZE>;

fn load_words(group: u32, thread: u32) {
    let own = bits[group * WORKGROUP_SIZE + thread];
    let through = sum_through(thread, countOneBits(own));
    words[thread] = vec2(own, ends[group] - thread_sums[WORKGROUP_SIZE - 1u] + through - countOneBits(own));
    workgroupBarrier();
}
