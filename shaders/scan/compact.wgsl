// Stores, in order, the elements of a fused operand whose bits mark.wgsl has set. The others are never read.

# include "fused/operand.wgsl"

var<storage, read> bits: array<u32>;
// Where each tile's elements end in the output.
var<storage, read> ends: array<u32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

var<workgroup> counts: array<u32, WORKGROUP_SIZE>;
// Each word of the tile, and where its elements start in the output.
var<workgroup> words: array<vec2<u32>, WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    let own = bits[group * WORKGROUP_SIZE + thread];
    var through = countOneBits(own);
    counts[thread] = through;
    workgroupBarrier();
    for (var half = 1u; half < WORKGROUP_SIZE; half *= 2u) {
        if (thread & half) != 0u {
            through += counts[(thread & ~(half - 1u)) - 1u];
            counts[thread] = through;
        }
        workgroupBarrier();
    }
    words[thread] = vec2(own, ends[group] - counts[WORKGROUP_SIZE - 1u] + through - countOneBits(own));
    workgroupBarrier();

    let start = row(0u);
    let bit = 1u << (thread % 32u);
    for (var first = thread; first < 32u * WORKGROUP_SIZE; first += {{ turns }}u * WORKGROUP_SIZE) {
        # for turn in range(turns)
        let word{{ turn }} = words[first / 32u + {{ 8 * turn }}u];
        var value{{ turn }} = T(0);
        if (word{{ turn }}.x & bit) != 0u {
            value{{ turn }} = element(start, (group * 32u + {{ turn }}u) * WORKGROUP_SIZE + first);
        }
        # endfor
        # for turn in range(turns)
        if (word{{ turn }}.x & bit) != 0u {
            out_store(word{{ turn }}.y + countOneBits(word{{ turn }}.x & (bit - 1u)), value{{ turn }});
        }
        # endfor
    }
}
