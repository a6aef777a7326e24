// LU with partial pivoting on a column-major panel. `lanes` threads take one matrix, and a workgroup `slots` of them.
//
// A thread holds `rows_each` rows of a strip of `width` columns in registers. Rows stay where they are and only track
// their positions. `moves` tells lu_swap.wgsl how to put them there, unless the panel is the `whole` matrix.

# include "linalg/status.wgsl"
# set own_rows = range(rows_each)

// The panel starts at (`start`, `start`) in matrices of `size` rows.
struct Params { size: u32, start: u32, columns: u32, lanes: u32, slots: u32, count: u32 }

var<storage, read_write> a: Elements<T>;
// For each matrix, the original row at each position, and then the parity of that permutation.
var<storage, read_write> order: array<u32>;
var<storage, read_write> moves: array<u32>;
var<storage, read_write> status: atomic<u32>;

const WORKGROUP_SIZE = {{ threads }}u;
const SLOTS = {{ max_slots }}u;
const WIDTH = {{ width }}u;
const PITCH = {{ width + 16 // T.itemsize }}u;
const LANE_MASK = 511u;

// The best bid for the pivot, in this step and the next.
var<workgroup> bids: array<atomic<u32>, 2u * SLOTS>;
var<workgroup> pivot_entries: array<T, SLOTS * PITCH>;
var<workgroup> pivot_positions: array<i32, SLOTS>;
var<workgroup> pivot_rows: array<u32, SLOTS * WIDTH>;

// A candidate's size, rounded down to leave room for a lane. It is never 0, and least for a candidate that is.
fn bid_for(candidate: T) -> u32 {
    return ((T_pivot_size(candidate) >> 9u) + select(2u, 1u, T_iszero(candidate))) << 9u;
}

fn run(group: u32, thread: u32) {
    let slot = min(thread / params.lanes, params.slots - 1u);
    let lane = thread - slot * params.lanes;
    let matrix = group * params.slots + slot;
    let live = lane < params.lanes && matrix < params.count;
    let size = params.size;
    let corner = matrix * size * size + params.start * (size + 1u);
    # for r in own_rows
    let row{{ r }} = lane + {{ r }}u * WORKGROUP_SIZE;
    var position{{ r }} = select(-1, i32(row{{ r }}), live && row{{ r }} < size - params.start);
    # endfor
    var parity = 0u;
    var flags = 0u;
    if lane == 0u {
        atomicStore(&bids[slot], 0u);
    }
    workgroupBarrier();

    for (var first = 0u; first < params.columns; first += WIDTH) {
        let end = min(first + WIDTH, params.columns);
        # for r in own_rows
        # for k in range(width)
        var a{{ r }}_{{ k }} = T(0);
        if position{{ r }} >= i32(first) && first + {{ k }}u < end {
            a{{ r }}_{{ k }} = a_load(corner + (first + {{ k }}u) * size + row{{ r }});
        }
        # endfor
        # endfor

        // Each step shifts the registers by one, so that the current column comes first.
        for (var step = first; step < end; step++) {
            var bid = 0u;
            # for r in own_rows
            let bid{{ r }} = select(0u, bid_for(a{{ r }}_0) | (LANE_MASK - lane), position{{ r }} >= i32(step));
            bid = max(bid, bid{{ r }});
            # endfor
            # if max_slots == 1 and device.subgroups
            let contends = bid == subgroupMax(bid);
            # else
            let contends = true;
            # endif
            if contends && bid != 0u {
                atomicMax(&bids[(step & 1u) * SLOTS + slot], bid);
            }
            workgroupBarrier();

            if bid != 0u && bid == atomicLoad(&bids[(step & 1u) * SLOTS + slot]) {
                atomicStore(&bids[(~step & 1u) * SLOTS + slot], 0u);
                # for r in own_rows
                {{ "else " if r else "" }}if bid{{ r }} == bid {
                    # for k in range(width)
                    pivot_entries[slot * PITCH + {{ k }}u] = a{{ r }}_{{ k }};
                    # endfor
                    pivot_positions[slot] = position{{ r }};
                    pivot_rows[slot * WIDTH + step - first] = row{{ r }};
                }
                # endfor
            }
            workgroupBarrier();

            # for k in range(width)
            let upper{{ k }} = pivot_entries[slot * PITCH + {{ k }}u];
            # endfor
            let taken = select(-2, pivot_positions[slot], live);
            parity ^= u32(taken != i32(step));
            flags |= select(0u, FAILED, T_iszero(upper0)) | select(0u, EXTREME, T_is_extreme_pivot(upper0));
            if live && step + lane < end {
                a_store(corner + (step + lane) * size + pivot_rows[slot * WIDTH + step - first], pivot_entries[slot * PITCH + lane]);
            }
            // A column of zeros has nothing to eliminate.
            let divisor = T_select(upper0, T(1), T_iszero(upper0));
            # for r in own_rows
            position{{ r }} = select(select(position{{ r }}, taken, position{{ r }} == i32(step)), i32(step), position{{ r }} == taken);
            if position{{ r }} > i32(step) {
                let factor = T_divide(a{{ r }}_0, divisor);
                a_store(corner + step * size + row{{ r }}, factor);
                # for k in range(1, width)
                a{{ r }}_{{ k - 1 }} = T_minus_product(a{{ r }}_{{ k }}, factor, upper{{ k }});
                # endfor
            }
            # endfor
        }

        # if has_strips
        if end < params.columns {
            # include "linalg/lu_strip_update.wgsl"
        }
        # endif
    }

    let own_order = matrix * (size + 1u) + params.start;
    # for r in own_rows
    let changes{{ r }} = position{{ r }} >= 0 && (params.start == 0u || position{{ r }} != i32(row{{ r }}));
    var origin{{ r }} = row{{ r }};
    if changes{{ r }} && params.start != 0u {
        origin{{ r }} = order[own_order + row{{ r }}];
    }
    # endfor
    storageBarrier();
    # for r in own_rows
    if changes{{ r }} {
        order[own_order + u32(position{{ r }})] = origin{{ r }};
    }
    # endfor
    if live && lane == 0u {
        let place = matrix * (size + 1u) + size;
        order[place] = parity ^ select(order[place], 0u, params.start == 0u);
        if flags != 0u {
            atomicOr(&status, flags);
        }
    }

    # if whole
    for (var first = 0u; first < size; first += WIDTH) {
        # for k in range(width)
        var moved{{ k }} = T(0);
        if live && first + {{ k }}u < size {
            moved{{ k }} = a_load(corner + (first + {{ k }}u) * size + lane);
        }
        # endfor
        storageBarrier();
        # for k in range(width)
        if live && first + {{ k }}u < size {
            a_store(corner + (first + {{ k }}u) * size + u32(position0), moved{{ k }});
        }
        # endfor
    }
    # else
    let own_moves = matrix * 2u * params.columns;
    # for r in own_rows
    if u32(position{{ r }}) < params.columns {
        moves[own_moves + u32(position{{ r }})] = row{{ r }};
    }
    # endfor
    if live && lane < params.columns {
        moves[own_moves + params.columns + lane] = u32(position0);
    }
    # endif
}
