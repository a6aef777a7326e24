// Gives each node of a word its root for a parent, and marks and counts the word's roots.

# include "ndimage/forest_climb.wgsl"

var<storage, read_write> roots: array<u32>;
var<storage, read_write> counts: array<u32>;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.words {
        return;
    }
    let position = position_of(index);
    var found = 0u;
    for (var starts = node_starts(bits[index]); starts != 0u; starts &= starts - 1u) {
        let bit = countTrailingZeros(starts);
        let root = root_of(position + bit);
        atomicMin(&parents[position + bit], root);
        found |= u32(root == position + bit) << bit;
    }
    roots[index] = found;
    counts[index] = countOneBits(found);
}
