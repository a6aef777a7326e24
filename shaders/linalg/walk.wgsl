// Shares out a stack of matrices: a thread takes `height` rows of one column, and its neighbours the next columns.

struct Params {
    items: u32, rows: u32, columns: u32, height: u32,
    offset: u32, matrix_stride: i32, row_stride: i32, column_stride: i32,
    // Whether only the lower triangles are read, and mirrored.
    hermitian: bool,
}

# include "spectra/source.wgsl"

const WORKGROUP_SIZE = {{ threads }}u;

fn run(group: u32, thread: u32) {
    let item = group * WORKGROUP_SIZE + thread;
    if item < params.items {
        let strips = (params.rows + params.height - 1u) / params.height;
        let strip = item / params.columns;
        let first = strip % strips * params.height;
        take(strip / strips, first, min(first + params.height, params.rows), item % params.columns);
    }
}
