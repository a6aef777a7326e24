// For each integer of a fused operand, how many marked bins come before its own, as int64.

struct Params { count: u32 }

# include "fused/operand.wgsl"
# include "bins/labels.wgsl"

// Each word of marks, and how many are set before it.
var<storage, read> ranks: array<vec2<u32>>;
var<storage, read_write> out: array<vec2<u32>>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let first = group * 4u * WORKGROUP_SIZE + thread;
    let labels = four_apart(row(0u), first, WORKGROUP_SIZE, params.count - 1u);
    # for k in range(4)
    let bin{{ k }} = bin_of(labels[{{ k }}]);
    let word{{ k }} = ranks[bin{{ k }} / 32u];
    # endfor
    # for k in range(4)
    if first + {{ k }}u * WORKGROUP_SIZE < params.count {
        let below = word{{ k }}.x & ((1u << (bin{{ k }} % 32u)) - 1u);
        out[first + {{ k }}u * WORKGROUP_SIZE] = vec2(word{{ k }}.y + countOneBits(below), 0u);
    }
    # endfor
}
