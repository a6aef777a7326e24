// A sparse matrix times a vector. A workgroup puts the products of one stretch in its memory, and sums them by row.
// Totals of 8 and of 64 products keep a long row from taking its thread long.

# include "sparse/path.wgsl"

const STRETCH = {{ 256 * turns }}u;
const SUMS = STRETCH + STRETCH / 8u + STRETCH / 64u;

var<workgroup> sums: array<T, SUMS + SUMS / 32u + 1u>;

// The gaps keep rows of a regular length out of each other's banks.
fn slot(index: u32) -> u32 { return index + index / 32u; }

fn total_of_eight(first: u32) -> T {
    var sum = sums[slot(first)];
    # for k in range(1, 8)
    sum = T_add(sum, sums[slot(first + {{ k }}u)]);
    # endfor
    return sum;
}

fn total(start: u32, stop: u32) -> T {
    var sum = T(0);
    var low = start;
    var high = stop;
    var level = 0u;
    # for size in ("STRETCH", "STRETCH / 8u")
    if high > low + 16u {
        for (; low % 8u != 0u; low++) {
            sum = T_add(sum, sums[slot(level + low)]);
        }
        for (; high % 8u != 0u; high--) {
            sum = T_add(sum, sums[slot(level + high - 1u)]);
        }
        low /= 8u;
        high /= 8u;
        level += {{ size }};
    }
    # endfor
    for (; low < high; low++) {
        sum = T_add(sum, sums[slot(level + low)]);
    }
    return sum;
}

fn run(group: u32, thread: u32) {
    let first = place_of(group);
    let last = place_of(group + 1u);
    let count = min(last.entry - first.entry, min(STRETCH, params.entries - first.entry));
    # for turn in range(turns)
    let product{{ turn }} = term(min(first.entry + thread + {{ 256 * turn }}u, params.entries - 1u), 0u);
    # endfor
    # for turn in range(turns)
    sums[slot(thread + {{ 256 * turn }}u)] = product{{ turn }};
    # endfor
    workgroupBarrier();
    if thread < STRETCH / 8u {
        sums[slot(STRETCH + thread)] = total_of_eight(8u * thread);
    }
    workgroupBarrier();
    if thread < STRETCH / 64u {
        sums[slot(STRETCH + STRETCH / 8u + thread)] = total_of_eight(STRETCH + 8u * thread);
    }
    workgroupBarrier();

    for (var row = first.row + thread; row <= min(last.row, first.row + STRETCH); row += WORKGROUP_SIZE) {
        let start = clamp(row_start(row), first.entry, first.entry + count) - first.entry;
        let stop = clamp(row_start(row + 1u), first.entry, first.entry + count) - first.entry;
        let sum = total(start, stop);
        if row < last.row {
            out_store(row, sum);
        } else {
            carries_store(group, sum);
        }
    }
}
