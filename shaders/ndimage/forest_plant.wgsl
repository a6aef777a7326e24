// Packs a word of the foreground, and makes each of its nodes a root.

# include "ndimage/forest.wgsl"
struct Params { offset: u32 }

var<storage, read> mask: Elements<bool>;
var<storage, read_write> bits: array<u32>;
var<storage, read_write> parents: array<u32>;
var<storage, read_write> status: array<u32>;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.words {
        return;
    }
    if index == 0u {
        status[1] = 0u;
    }
    let position = position_of(index);
    let last = min(params.width - 32u * (index % params.words_in_row), 32u) - 1u;
    var word = 0u;
    # for bit in range(32)
    word |= u32(mask_load(params.offset + position + min({{ bit }}u, last))) << {{ bit }}u;
    # endfor
    word &= 0xffffffffu >> (31u - last);
    bits[index] = word;
    for (var starts = node_starts(word); starts != 0u; starts &= starts - 1u) {
        let node = position + countTrailingZeros(starts);
        parents[node] = node;
    }
}
