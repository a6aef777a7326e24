// Cholesky on a panel of up to `each` columns. A thread holds one row, and a workgroup `slots` teams of `lanes`.
// Every team factorises the diagonal block for itself, in its first lanes, and solves its own rows below in the rest.

# include "linalg/status.wgsl"

struct Params {
    rows: u32, columns: u32, lanes: u32, slots: u32,
    // Teams on one matrix, and on all.
    teams: u32, count: u32,
    source_offset: u32, source_batch: i32, source_row: i32, source_column: i32,
    out_offset: u32, out_batch: u32, out_row: u32, out_column: u32,
}

var<storage, read> source: Elements<T>;
var<storage, read_write> out: Elements<T>;
var<storage, read_write> status: atomic<u32>;

const WORKGROUP_SIZE = {{ threads }}u;
const PITCH = {{ each + 16 // T.itemsize }}u;
const SIDE = {{ max_slots }}u * PITCH;

// The current column of the diagonal block from the diagonal down, for this step and the next.
var<workgroup> lines: array<T, 2u * SIDE>;

fn run(group: u32, thread: u32) {
    let slot = min(thread / params.lanes, params.slots - 1u);
    let lane = thread - slot * params.lanes;
    let index = group * params.slots + slot;
    let matrix = index / params.teams;
    let team = index % params.teams;
    let in_block = lane < params.columns;
    let row = lane + select(team * (params.lanes - params.columns), 0u, in_block);
    let live = lane < params.lanes && index < params.count && row < params.rows;
    let stores = live && (team == 0u || !in_block);

    let own = params.source_offset + matrix * u32(params.source_batch) + row * u32(params.source_row);
    # for k in range(each)
    var a{{ k }} = T(0);
    if live && {{ k }}u < min(params.columns, row + 1u) {
        a{{ k }} = source_load(own + {{ k }}u * u32(params.source_column));
    }
    # endfor

    var flags = 0u;
    // Each step shifts the registers by one, so that the current column is in a0.
    for (var step = 0u; step < params.columns; step++) {
        let line = (step & 1u) * SIDE + slot * PITCH;
        if in_block && lane >= step {
            lines[line + lane - step] = T_conj(a0);
        }
        workgroupBarrier();
        let pivot = T_real(lines[line]);
        let root = R_sqrt(pivot);
        let factor = T_over_real(a0, pivot);
        var entry = T_select(T(0), T_over_real(a0, root), row > step);
        if row == step {
            entry = T_from_R(root);
            flags = select(0u, FAILED, R_less_equal(pivot, R(0))) | select(0u, EXTREME, R_is_extreme_pivot(pivot))
                | select(0u, NOT_A_NUMBER, R_isnan(pivot));
        }
        if stores {
            out_store(params.out_offset + matrix * params.out_batch + row * params.out_row + step * params.out_column, entry);
        }
        # for k in range(1, each)
        a{{ k - 1 }} = T_minus_product(a{{ k }}, factor, lines[line + {{ k }}u]);
        # endfor
    }
    if stores && flags != 0u {
        atomicOr(&status, flags);
    }
}
