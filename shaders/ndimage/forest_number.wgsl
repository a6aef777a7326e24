// Labels each element with the number of roots up to its own.

# include "ndimage/forest.wgsl"
struct Params { size: u32 }

var<storage, read> bits: array<u32>;
var<storage, read> parents: array<u32>;
var<storage, read> roots: array<u32>;
// The number of roots up to the end of each word.
var<storage, read> totals: array<u32>;
var<storage, read_write> labels: array<u32>;
var<storage, read_write> status: array<u32>;

struct Bit { word: u32, bit: u32 }

fn bit_of(position: u32) -> Bit {
    let row = position / params.width;
    let column = position - row * params.width;
    return Bit(row * params.words_in_row + column / 32u, column % 32u);
}

fn label_of(position: u32) -> u32 {
    let own = bit_of(position);
    let word = bits[own.word];
    if ((word >> own.bit) & 1u) == 0u {
        return 0u;
    }
    let root = bit_of(parents[position - distance_to_start(word, own.bit)]);
    return totals[root.word] - countOneBits((roots[root.word] >> root.bit) >> 1u);
}

fn run(group: u32, thread: u32) {
    if group == 0u && thread == 0u {
        status[0] = totals[params.words - 1u];
    }
    for (var lane = 0u; lane < 4u; lane++) {
        let position = (4u * group + lane) * WORKGROUP_SIZE + thread;
        if position < params.size {
            labels[position] = label_of(position);
        }
    }
}
