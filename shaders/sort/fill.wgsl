// Sorts rows of bytes from their counts alone. A workgroup writes a block, in whole words where it can.

# include "sort/params.wgsl"

var<storage, read> counts: array<u32>;
var<storage, read_write> out: array<atomic<u32>>;

const WORKGROUP_SIZE = 256u;
alias Counts = u32;

# include "sort/table.wgsl"
# include "scan/threads.wgsl"

fn byte_at(column: u32) -> u32 {
    var digit = 0u;
    for (var half = 128u; half > 0u; half /= 2u) {
        digit += select(0u, half, thread_sums[digit + half - 1u] <= column);
    }
    return (digit ^ params.top_flip) & 0xffu;
}

fn run(group: u32, thread: u32) {
    let outer = group / params.blocks;
    sum_through(thread, count_in_row(outer, 0u, thread).y);
    let row_start = outer * params.length;
    let size = params.span * {{ items }}u * WORKGROUP_SIZE;
    let start = row_start + group % params.blocks * size;
    let stop = min(start + size, row_start + params.length);
    for (var word = start / 4u + thread; 4u * word < stop; word += WORKGROUP_SIZE) {
        let low = max(4u * word, start);
        let high = min(4u * word + 4u, stop);
        let byte = byte_at(low - row_start);
        if high - low == 4u && thread_sums[(byte ^ params.top_flip) & 0xffu] >= high - row_start {
            atomicStore(&out[word], byte * 0x01010101u);
        } else {
            for (var at = low; at < high; at++) {
                atomicAnd(&out[word], ~(0xffu << (at % 4u * 8u)));
                atomicOr(&out[word], byte_at(at - row_start) << (at % 4u * 8u));
            }
        }
    }
}
