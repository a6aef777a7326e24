// Cholesky on matrices of up to `each` rows. A thread holds one row, and a workgroup `slots` matrices.

# include "linalg/status.wgsl"

struct Params {
    size: u32, slots: u32, count: u32,
    source_offset: u32, source_batch: i32, source_row: i32, source_column: i32,
    out_offset: u32,
}

var<storage, read> source: Elements<T>;
var<storage, read_write> out: Elements<T>;
var<storage, read_write> status: atomic<u32>;

const WORKGROUP_SIZE = {{ threads }}u;
const PITCH = {{ each + 16 // T.itemsize }}u;
const SIDE = {{ max_slots }}u * PITCH;

// The current column from the diagonal down, for this step and the next.
var<workgroup> lines: array<T, 2u * SIDE>;

fn run(group: u32, thread: u32) {
    let size = params.size;
    let slot = min(thread / size, params.slots - 1u);
    let row = thread - slot * size;
    let matrix = group * params.slots + slot;
    let live = row < size && matrix < params.count;

    let own = params.source_offset + matrix * u32(params.source_batch) + row * u32(params.source_row);
    # for k in range(each)
    var a{{ k }} = T(0);
    if live && {{ k }}u <= row {
        a{{ k }} = source_load(own + {{ k }}u * u32(params.source_column));
    }
    # endfor

    var flags = 0u;
    // Each step shifts the registers by one, so that the current column is in a0.
    for (var step = 0u; step < size; step++) {
        let line = (step & 1u) * SIDE + slot * PITCH;
        if row < size && row >= step {
            lines[line + row - step] = T_conj(a0);
        }
        workgroupBarrier();
        let pivot = T_real(lines[line]);
        let root = R_sqrt(pivot);
        var entry = T_select(T(0), T_real_quotient(a0, R_divisor(root)), row > step);
        if row == step {
            entry = T_from_R(root);
            flags = cholesky_status(pivot);
        }
        if live {
            out_store(params.out_offset + (matrix * size + row) * size + step, entry);
        }
        let factor = T_real_quotient(a0, R_divisor(pivot));
        # for k in range(1, each)
        a{{ k - 1 }} = T_minus_product(a{{ k }}, factor, lines[line + {{ k }}u]);
        # endfor
    }
    if live && flags != 0u {
        atomicOr(&status, flags);
    }
}
