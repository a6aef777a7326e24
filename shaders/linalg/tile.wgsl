// What the kernels on Householder tiles share. A matrix is cut into tiles of `height` rows, and a workgroup holds
// `slots` tiles in registers. A team of `lanes` threads has rows team, team + teams, ..., `each` in all, and a thread
// has their entries in columns lane, lane + lanes, ..., `wide` in all.
//
// In a step, every thread multiplies its entries by the reflector. Then one thread for each column, its keeper, adds up
// the teams' shares, and finds the multiple of the reflector that all subtract from that column.

# from "linalg/lines.wgsl" import per_vector, receive with context

struct Params {
    rows: u32, columns: u32, steps: u32, height: u32, lanes: u32, teams: u32, slots: u32,
    // In one matrix, and in all.
    tiles: u32, count: u32,
    v_offset: u32, v_batch: u32, v_row: u32,
    // The small blocks, one under another, that stand for the tiles at the next level of the tree.
    top_offset: u32, top_batch: u32, top_row: u32,
}

const WORKGROUP_SIZE = {{ threads }}u;
// The spare room keeps the teams' lines, and the layers of `partials`, in different banks.
const PITCH = {{ each // per_vector + 1 }}u;
const LAYER = WORKGROUP_SIZE + 16u;

// The reflector.
var<workgroup> lines: array<vec4<u32>, {{ lines }}u * PITCH>;
var<workgroup> partials: array<T, {{ wide }}u * LAYER>;
var<workgroup> factors: array<T, {{ keepers }}>;

// A tile, where it starts, and where its small block does.
struct Tile { live: bool, slot: u32, matrix: u32, first_row: u32, rows: u32, v: u32, top: u32 }

fn tile_of(group: u32, slot: u32) -> Tile {
    let index = (params.first_group + group) * params.slots + slot;
    let live = slot < params.slots && index < params.count;
    let matrix = index / params.tiles;
    let tile = index % params.tiles;
    let first_row = tile * params.height;
    return Tile(
        live, select(0u, slot, live), matrix, first_row, select(0u, min(params.rows - first_row, params.height), live),
        params.v_offset + matrix * params.v_batch + first_row * params.v_row,
        params.top_offset + matrix * params.top_batch + tile * params.columns * params.top_row,
    );
}

// A thread's share of a tile, where its team's line starts, and the column that it keeps, which may be another tile's.
struct Seat { tile: Tile, team: u32, lane: u32, line: u32, kept_tile: Tile, kept: u32 }

fn seat_of(group: u32, thread: u32) -> Seat {
    let tile = tile_of(group, thread / params.lanes / params.teams);
    let team = thread / params.lanes % params.teams;
    return Seat(
        tile, team, thread % params.lanes, (tile.slot * params.teams + team) * PITCH,
        tile_of(group, thread / params.columns), thread % params.columns,
    );
}

fn column_of(seat: Seat, j: u32) -> u32 { return seat.lane + j * params.lanes; }

// The place of that column's keeper. Columns past the edge repeat the last.
fn keeper_of(seat: Seat, j: u32) -> u32 { return seat.tile.slot * params.columns + min(column_of(seat, j), params.columns - 1u); }

// Where the first team's share of a column lies in `partials`.
fn shares_of(slot: u32, column: u32) -> u32 {
    return column / params.lanes * LAYER + slot * params.teams * params.lanes + column % params.lanes;
}

// For two columns at once, so that their reads overlap.
fn sums_over_teams(starts: vec2<u32>) -> array<T, 2> {
    var totals = array<T, 2>();
    for (var team = 0u; team < params.teams; team += {{ wide }}u) {
        # for side in range(2)
        # for turn in range(wide)
        let share{{ side }}_{{ turn }} = T_select(T(0), partials[starts[{{ side }}] + min(team + {{ turn }}u, params.teams - 1u) * params.lanes], team + {{ turn }}u < params.teams);
        # endfor
        # for turn in range(0, wide, 2)
        totals[{{ side }}] = T_add(totals[{{ side }}], T_add(share{{ side }}_{{ turn }}, share{{ side }}_{{ turn + 1 }}));
        # endfor
        # endfor
    }
    return totals;
}

// The thread's entries, by column and row, and its part of the reflector.
# for i in range(each)
var<private> x{{ i }}: T;
# for j in range(wide)
var<private> a{{ j }}_{{ i }}: T;
# endfor
# endfor

// Posts the thread's shares of the products of the conjugated reflector with its columns.
fn post_products(seat: Seat, thread: u32) {
    {{ receive("seat.line", "entry") }}
    # for i in range(each)
    x{{ i }} = entry{{ i }};
    # endfor
    # for j in range(wide)
    var sum{{ j }} = T(0);
    # for i in range(each)
    sum{{ j }} = T_conj_fma(x{{ i }}, a{{ j }}_{{ i }}, sum{{ j }});
    # endfor
    partials[{{ j }}u * LAYER + thread] = sum{{ j }};
    # endfor
}

fn subtract_multiples(seat: Seat) {
    # for j in range(wide)
    let factor{{ j }} = factors[keeper_of(seat, {{ j }}u)];
    # for i in range(each)
    a{{ j }}_{{ i }} = T_minus_product(a{{ j }}_{{ i }}, factor{{ j }}, x{{ i }});
    # endfor
    # endfor
}
