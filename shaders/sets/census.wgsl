// Counts the set bits of each tile of 256 words, as scan/mark.wgsl does for the bits that it makes.

var<storage, read> bits: array<u32>;
var<storage, read_write> counts: array<u32>;

const WORKGROUP_SIZE = 256u;
alias Counts = u32;

# include "scan/threads.wgsl"

fn run(group: u32, thread: u32) {
    let through = sum_through(thread, countOneBits(bits[group * WORKGROUP_SIZE + thread]));
    if thread == WORKGROUP_SIZE - 1u {
        counts[group] = through;
    }
}
