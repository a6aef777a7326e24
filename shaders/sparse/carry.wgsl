// Adds to each row that ends in a stretch what the stretches before it carried, always in the same order.

# include "sparse/path.wgsl"

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    let stretch = index / params.width;
    let column = index % params.width;
    if stretch >= params.stretches {
        return;
    }
    let row = first_rows[stretch];
    if row >= params.rows || (row + row_start(row + 1u)) / params.stretch != stretch {
        return;
    }
    var sum = T(0);
    for (var earlier = (row + row_start(row)) / params.stretch; earlier < stretch; earlier += 8u) {
        # for k in range(8)
        let carry{{ k }} = carries_load(min(earlier + {{ k }}u, stretch) * params.width + column);
        # endfor
        var part = carry0;
        # for k in range(1, 8)
        part = T_select(part, T_add(part, carry{{ k }}), earlier + {{ k }}u < stretch);
        # endfor
        sum = T_add(sum, part);
    }
    out_store(row * params.width + column, T_add(sum, out_load(row * params.width + column)));
}
