// What the kernels on Householder tiles share. A matrix is cut into tiles of `height` rows, and a workgroup holds
// `slots` tiles in registers. A thread has `each` entries of one column: those in rows team, team + teams, ...

# from "linalg/lines.wgsl" import per_vector, receive with context

struct Params {
    rows: u32, columns: u32, steps: u32, height: u32, teams: u32, slots: u32,
    // In one matrix, and in all.
    tiles: u32, count: u32,
    v_offset: u32, v_batch: u32, v_row: u32,
    // The small blocks, one under another, that stand for the tiles at the next level of the tree.
    top_offset: u32, top_batch: u32, top_row: u32,
}

const WORKGROUP_SIZE = {{ threads }}u;
// The spare vector keeps the teams' lines in different banks.
const PITCH = {{ each // per_vector + 1 }}u;
const SIDE = {{ lines }}u * PITCH;

// The reflectors of this step and of the next.
var<workgroup> lines: array<vec4<u32>, 2u * SIDE>;
var<workgroup> partials: array<T, WORKGROUP_SIZE>;

struct Seat {
    live: bool, slot: u32, team: u32, column: u32, matrix: u32, first_row: u32, rows: u32,
    // Where the tile starts, and the thread's column of its small block.
    v: u32, top: u32,
}

fn seat_of(group: u32, thread: u32) -> Seat {
    let line = thread / params.columns;
    let index = (params.first_group + group) * params.slots + line / params.teams;
    let live = line / params.teams < params.slots && index < params.count;
    let matrix = index / params.tiles;
    let tile = index % params.tiles;
    let first_row = tile * params.height;
    let column = thread % params.columns;
    return Seat(
        live, select(0u, line / params.teams, live), line % params.teams, column, matrix, first_row,
        select(0u, min(params.rows - first_row, params.height), live),
        params.v_offset + matrix * params.v_batch + first_row * params.v_row,
        params.top_offset + matrix * params.top_batch + tile * params.columns * params.top_row + column,
    );
}

fn line_of(seat: Seat, team: u32, step: u32) -> u32 {
    return (step & 1u) * SIDE + (seat.slot * params.teams + team) * PITCH;
}

fn sum_over_teams(seat: Seat, column: u32) -> T {
    var total = T(0);
    for (var team = 0u; team < params.teams; team++) {
        total = T_add(total, partials[(seat.slot * params.teams + team) * params.columns + column]);
    }
    return total;
}

// The thread's entries.
# for i in range(each)
var<private> a{{ i }}: T;
# endfor

// Posts the thread's share of the product of the conjugated line with its column.
fn post_product(line: u32, thread: u32) {
    {{ receive("line", "x") }}
    var sums = array(T(0), T(0));
    # for i in range(each)
    sums[{{ i % 2 }}] = T_conj_fma(x{{ i }}, a{{ i }}, sums[{{ i % 2 }}]);
    # endfor
    partials[thread] = T_add(sums[0], sums[1]);
}

fn subtract_multiple(line: u32, factor: T) {
    {{ receive("line", "x") }}
    # for i in range(each)
    a{{ i }} = T_minus_product(a{{ i }}, factor, x{{ i }});
    # endfor
}
