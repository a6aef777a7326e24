// Packs a fused mask into bits, 32 elements to a word, and counts the set bits of each tile of 256 words.

struct Params { count: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> bits: array<u32>;
var<storage, read_write> counts: array<u32>;

const WORKGROUP_SIZE = 256u;

var<workgroup> nibbles: array<u32, WORKGROUP_SIZE>;
var<workgroup> total: atomic<u32>;

fn run(group: u32, thread: u32) {
    let start = row(0u);
    let last = params.count - 1u;
    // Neighbouring threads read neighbouring units of four, so each gathers a nibble of eight different words.
    var own = 0u;
    for (var turn = 0u; turn < 8u; turn++) {
        let first = ((group * 8u + turn) * WORKGROUP_SIZE + thread) * 4u;
        let unit = elements(start, min(first, last & ~3u), last);
        # for k in range(4)
        own |= u32(unit[{{ k }}] & (first + {{ k }}u <= last)) << (4u * turn + {{ k }}u);
        # endfor
    }
    nibbles[thread] = own;
    if thread == 0u {
        atomicStore(&total, 0u);
    }
    workgroupBarrier();

    var word = 0u;
    # for k in range(8)
    word |= ((nibbles[thread % 32u * 8u + {{ k }}u] >> (thread / 32u * 4u)) & 15u) << {{ 4 * k }}u;
    # endfor
    bits[group * WORKGROUP_SIZE + thread] = word;
    atomicAdd(&total, countOneBits(word));
    workgroupBarrier();
    if thread == 0u {
        counts[group] = atomicLoad(&total);
    }
}
