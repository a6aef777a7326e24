// Finishes the column-major output of cholesky_panel.wgsl: divides each column by the square root of its pivot, and
// writes the lower triangle in row-major order. A workgroup takes a square of SIDE x SIDE entries.

# include "linalg/status.wgsl"

struct Params { size: u32 }

var<storage, read> columns: Elements<T>;
var<storage, read_write> out: Elements<T>;
var<storage, read_write> status: atomic<u32>;

const SIDE = {{ side }}u;
const ROWS_EACH = 8u;
const WORKGROUP_SIZE = SIDE * SIDE / ROWS_EACH;

fn run(group: u32, thread: u32) {
    let size = params.size;
    let squares = (size + SIDE - 1u) / SIDE;
    let start = group / (squares * squares) * size * size;
    let column = group % squares * SIDE + thread % SIDE;
    let first_row = group / squares % squares * SIDE + thread / SIDE * ROWS_EACH;
    if column >= size {
        return;
    }
    let pivot = T_real(columns_load(start + column * size + column));
    if first_row == 0u && cholesky_status(pivot) != 0u {
        atomicOr(&status, cholesky_status(pivot));
    }
    let root = R_sqrt(pivot);
    let divisor = R_divisor(root);
    for (var row = first_row; row < min(first_row + ROWS_EACH, size); row++) {
        var entry = T_from_R(R_select(R(0), root, row == column));
        if row > column {
            entry = T_real_quotient(columns_load(start + column * size + row), divisor);
        }
        out_store(start + row * size + column, entry);
    }
}
