// Finds the row in which each stretch starts. A search waits for memory at every step, so all are made at once here.

# include "sparse/path.wgsl"

fn run(group: u32, thread: u32) {
    let stretch = group * WORKGROUP_SIZE + thread;
    if stretch >= params.stretches {
        return;
    }
    let steps = stretch * params.stretch;
    var low = steps - min(steps, params.entries);
    var high = min(steps, params.rows);
    // Each round cuts the range in eight.
    while low < high {
        let width = (high - low + 7u) / 8u;
        var ended = 0u;
        # for part in range(1, 9)
        let row{{ part }} = low + {{ part }}u * width - 1u;
        ended += u32((row{{ part }} < high) & (row_start(row{{ part }} + 1u) + row{{ part }} < steps));
        # endfor
        low += ended * width;
        high = min(low + width - 1u, high);
    }
    first_rows[stretch] = low;
}
