// LU with partial pivoting on a column-major panel. `lanes` threads take one matrix, and a workgroup `slots` of them.
//
// A thread holds `rows_each` rows of a strip of `each` columns in registers. A strip first catches up with the steps
// of the strips before it, and then takes its own. Until the end, rows stay where they are and track their positions.

# from "linalg/lines.wgsl" import part_of, per_vector, publish, receive with context
# include "linalg/status.wgsl"
# set own_rows = range(rows_each)
# set has_strips = each < max_columns
# set if_has_rows = "if position0 >= 0 " if rows_each == 1 else ""
# set vectors = -(-each // per_vector)

struct Params {
    rows: u32, columns: u32, lanes: u32, slots: u32, count: u32,
    offset: u32, batch: u32, column: u32,
    first_matrix: u32,
    is_first_panel: bool,
}

var<storage, read_write> a: Elements<T>;
// For each of the first `columns` rows: the row that comes there, and where it goes itself.
var<storage, read_write> moves: array<vec2<u32>>;
// Of each matrix's interchanges so far.
var<storage, read_write> parities: array<u32>;
var<storage, read_write> status: atomic<u32>;

const WORKGROUP_SIZE = {{ threads }}u;
const SLOTS = {{ max_slots }}u;
const COLUMNS = {{ max_columns }}u;
// The spare vector keeps the slots' lines in different banks.
const PITCH = {{ vectors + 1 }}u;
const LANE_MASK = 255u;

// The best bid for the pivot, in this step and the next.
var<workgroup> bids: array<atomic<u32>, 2u * SLOTS>;
// The strip's entries in the pivot's row.
var<workgroup> lines: array<vec4<u32>, {{ 2 if has_strips else 1 }}u * SLOTS * PITCH>;
var<workgroup> pivot_positions: array<i32, SLOTS>;
var<workgroup> pivot_rows: array<u32, SLOTS * COLUMNS>;

// A candidate's size, rounded down to leave room for a lane. It is never 0, and least for a candidate that is.
fn bid_for(candidate: T) -> u32 {
    return ((T_pivot_size(candidate) >> 8u) + select(2u, 1u, T_iszero(candidate))) << 8u;
}

// Stores one lane's share of a line, as entries of U from column `first` up to `end`, in the row that starts at `start`.
fn store_line(line: u32, lane: u32, start: u32, first: u32, end: u32) {
    let column = first + lane * {{ per_vector }}u;
    if column < end {
        let words = lines[line + lane];
        # for part in range([per_vector, each] | min)
        if column + {{ part }}u < end {
            a_store(start + (column + {{ part }}u) * params.column, {{ part_of("words", part) }});
        }
        # endfor
    }
}

fn run(group: u32, thread: u32) {
    # if max_slots == 1
    let slot = 0u;
    # else
    let slot = min(thread / params.lanes, params.slots - 1u);
    # endif
    let lane = thread - slot * params.lanes;
    let matrix = group * params.slots + slot;
    let live = lane < params.lanes && matrix < params.count;
    let corner = params.offset + min(matrix, params.count - 1u) * params.batch;
    # for r in own_rows
    let row{{ r }} = lane + {{ r }}u * WORKGROUP_SIZE;
    let own{{ r }} = corner + min(row{{ r }}, params.rows - 1u);
    var position{{ r }} = select(-1, i32(row{{ r }}), live && row{{ r }} < params.rows);
    # endfor
    # if device.subgroups
    let shares_subgroup = subgroupMin(slot) != subgroupMax(slot);
    # endif
    var parity = 0u;
    var flags = 0u;
    if lane == 0u {
        atomicStore(&bids[slot], 0u);
    }

    for (var first = 0u; first < params.columns; first += {{ each }}u) {
        let end = min(first + {{ each }}u, params.columns);
        # for k in range(each)
        let shift{{ k }} = min(first + {{ k }}u, end - 1u) * params.column;
        # for r in own_rows
        var a{{ r }}_{{ k }} = a_load(own{{ r }} + shift{{ k }});
        # endfor
        # endfor
        storageBarrier();
        workgroupBarrier();

        # if has_strips
        # include "linalg/lu_catch_up.wgsl"
        # endif

        // Each step shifts the registers by one, so that the current column comes first.
        for (var step = first; step < end; step++) {
            var bid = 0u;
            # for r in own_rows
            let bid{{ r }} = select(0u, bid_for(a{{ r }}_0) | (LANE_MASK - lane), position{{ r }} >= i32(step));
            bid = max(bid, bid{{ r }});
            # endfor
            let contends = {{ "(bid == subgroupMax(bid)) | shares_subgroup" if device.subgroups else "true" }};
            if contends && bid != 0u {
                atomicMax(&bids[(step & 1u) * SLOTS + slot], bid);
            }
            workgroupBarrier();

            let line = slot * PITCH;
            if bid != 0u && bid == atomicLoad(&bids[(step & 1u) * SLOTS + slot]) {
                atomicStore(&bids[(~step & 1u) * SLOTS + slot], 0u);
                var waiting = true;
                # for r in own_rows
                if waiting && bid{{ r }} == bid {
                    {{ publish("line", "a%d_" % r, "a%d_0" % r) }}
                    pivot_positions[slot] = position{{ r }};
                    pivot_rows[slot * COLUMNS + step] = row{{ r }};
                    waiting = false;
                }
                # endfor
            }
            workgroupBarrier();

            {{ if_has_rows }}{
                {{ receive("line", "upper") }}
                let taken = pivot_positions[slot];
                parity ^= u32(taken != i32(step));
                flags |= select(0u, FAILED, T_iszero(upper0)) | select(0u, EXTREME, T_is_extreme_pivot(upper0));
                // A column of zeros has nothing to eliminate.
                let divisor = T_divisor(T_select(upper0, T(1), T_iszero(upper0)));
                # for r in own_rows
                position{{ r }} = select(select(position{{ r }}, taken, position{{ r }} == i32(step)), i32(step), position{{ r }} == taken);
                let factor{{ r }} = T_quotient(a{{ r }}_0, divisor);
                if position{{ r }} > i32(step) {
                    a_store(own{{ r }} + step * params.column, factor{{ r }});
                }
                # for k in range(1, each)
                a{{ r }}_{{ k - 1 }} = T_minus_product(a{{ r }}_{{ k }}, factor{{ r }}, upper{{ k }});
                # endfor
                # endfor
                store_line(line, lane, corner + pivot_rows[slot * COLUMNS + step], step, end);
            }
        }
    }

    if live && lane == 0u {
        let place = params.first_matrix + matrix;
        parities[place] = parity ^ select(parities[place], 0u, params.is_first_panel);
        if flags != 0u {
            atomicOr(&status, flags);
        }
    }
    var own_move = vec2(lane);
    if live && lane < params.columns {
        own_move = vec2(pivot_rows[slot * COLUMNS + lane], u32(position0));
        moves[matrix * params.columns + lane] = own_move;
    }
    interchange(corner, lane, own_move);
}

# set at_once = [max_columns, 16 if T.itemsize < 16 else 8] | min

// Brings a row to its place among the first, and sends the one that was there down, unless it too is among the first.
fn interchange(corner: u32, row: u32, own_move: vec2<u32>) {
    let brings = own_move.x != row;
    let sends = own_move.y != row && own_move.y >= params.columns;
    storageBarrier();
    for (var first = 0u; first < params.columns; first += {{ at_once }}u) {
        # for k in range(at_once)
        let start{{ k }} = corner + min(first + {{ k }}u, params.columns - 1u) * params.column;
        var brought{{ k }} = T(0);
        var sent{{ k }} = T(0);
        # endfor
        # for name, condition, source in (("brought", "brings", "own_move.x"), ("sent", "sends", "row"))
        if {{ condition }} {
            # for k in range(at_once)
            {{ name }}{{ k }} = a_load(start{{ k }} + {{ source }});
            # endfor
        }
        # endfor
        storageBarrier();
        # for name, condition, destination in (("brought", "brings", "row"), ("sent", "sends", "own_move.y"))
        if {{ condition }} {
            # for k in range(at_once)
            a_store(start{{ k }} + {{ destination }}, {{ name }}{{ k }});
            # endfor
        }
        # endfor
    }
}
