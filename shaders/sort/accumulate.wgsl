// The second step of a radix pass: how often each digit occurs in a row up to the end of each block.
// A workgroup takes a few digits, with a thread for each digit and stretch of blocks.

# include "sort/params.wgsl"

var<storage, read> guide: array<u32>;
var<storage, read_write> counts: array<u32>;

# include "sort/table.wgsl"

const WORKGROUP_SIZE = 256u;
const DIGITS = {{ digits }}u;
const STRETCH = {{ stretch }}u;

var<workgroup> sums: array<u32, WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    # if surveyed
    if params.step < guide[2] {
        return;
    }
    # endif
    let outer = group * DIGITS / 256u;
    let digit = group * DIGITS % 256u + thread % DIGITS;
    let first = thread / DIGITS * STRETCH;

    # for k in range(stretch)
    let count{{ k }} = count_in_block(outer, first + {{ k }}u, digit);
    # endfor
    var total = 0u;
    # for k in range(stretch)
    total += count{{ k }};
    # endfor
    sums[thread] = total;
    workgroupBarrier();

    total = 0u;
    for (var earlier = thread % DIGITS; earlier < thread; earlier += DIGITS) {
        total += sums[earlier];
    }
    # for k in range(stretch)
    total += count{{ k }};
    if first + {{ k }}u < params.blocks {
        counts[running_entry(outer, first + {{ k }}u, digit)] = total;
    }
    # endfor
}
