// Reduces each row of a fused operand. A workgroup takes `slots` rows, with `lanes` threads on each. Long rows are
// split among workgroups, and a second launch of the same pipeline, with `merging` set, joins their partial states.
//
// Elements are combined in units of four, and the order depends on the parameters alone. So the bits of a result do
// not depend on what was fused, on alignment or on `turns`.

struct Params {
    rows: u32,
    // Elements in a row, or partial states when merging.
    length: u32,
    slots: u32,
    lanes: u32,
    splits: u32,
    // Elements in a split.
    chunk: u32,
    merging: bool,
    divisor: D,
}

# include "fused/operand.wgsl"
# include "reduce/" ~ state ~ ".wgsl"

var<storage, read_write> partials: array<State>;
var<storage, read_write> out: Elements<O>;

const WORKGROUP_SIZE = 256u;

var<workgroup> states: array<State, WORKGROUP_SIZE>;

# set along_rows = operand.width > 1

// The distance between the elements of a unit.
fn gap() -> u32 { return {{ "1u" if along_rows else "params.lanes" }}; }

fn load_unit(start: Row, first: u32, last: u32) -> array<T, 4> {
    # if along_rows
    return elements(start, first, last);
    # else
    return four_apart(start, first, gap(), last);
    # endif
}

fn merge_unit(values: array<T, 4>, first: u32, origin: T) -> State {
    return merge(
        merge(lift(values[0], first, origin), lift(values[1], first + gap(), origin)),
        merge(lift(values[2], first + 2u * gap(), origin), lift(values[3], first + 3u * gap(), origin)),
    );
}

fn reduce_elements(outer: u32, lane: u32, split: u32) -> State {
    let start = row(outer);
    let origin = {{ "load_unit(start, 0u, 0u)[0]" if state == "moments" else "T(0)" }};
    let end = min((split + 1u) * params.chunk, params.length);
    let step = 4u * params.lanes;
    var first = split * params.chunk + lane * {{ 4 if along_rows else 1 }}u;
    var total = identity();
    # if turns > 1
    for (; first + {{ turns - 1 }}u * step + 3u * gap() < end; first += {{ turns }}u * step) {
        # for turn in range(turns)
        let unit{{ turn }} = load_unit(start, first + {{ turn }}u * step, 0xffffffffu);
        # endfor
        # for turn in range(turns)
        total = merge(total, merge_unit(unit{{ turn }}, first + {{ turn }}u * step, origin));
        # endfor
    }
    # endif
    for (; first < end; first += step) {
        let values = load_unit(start, first, end - 1u);
        if first + 3u * gap() < end {
            total = merge(total, merge_unit(values, first, origin));
        } else {
            # for k in range(3)
            if first + {{ k }}u * gap() < end {
                total = merge(total, lift(values[{{ k }}], first + {{ k }}u * gap(), origin));
            }
            # endfor
        }
    }
    return total;
}

// Few threads are at work here, so each keeps several loads in flight.
fn merge_partials(first: u32, lane: u32) -> State {
    var total = identity();
    for (var index = lane; index < params.length; index += 4u * params.lanes) {
        var four = array(
            # for k in range(4)
            partials[first + min(index + {{ k }}u * params.lanes, params.length - 1u)],
            # endfor
        );
        for (var k = 0u; k < 4u; k++) {
            if index + k * params.lanes < params.length {
                total = merge(total, four[k]);
            }
        }
    }
    return total;
}

fn run(group: u32, thread: u32) {
    // Neighbouring threads read neighbouring memory: along a row, or else across the rows.
    let along = {{ "true" if along_rows else "params.merging" }};
    let slot = select(thread % params.slots, thread / params.lanes, along);
    let lane = select(thread / params.slots, thread % params.lanes, along);
    let blocks = (params.rows + params.slots - 1u) / params.slots;
    let outer = group % blocks * params.slots + slot;
    let split = group / blocks;
    let in_range = slot < params.slots && lane < params.lanes && outer < params.rows;

    var total = identity();
    if in_range {
        if params.merging {
            total = merge_partials(outer * params.length, lane);
        } else {
            total = reduce_elements(outer, lane, split);
        }
    }

    for (var count = params.lanes; count > 1u; count = (count + 1u) / 2u) {
        let half = (count + 1u) / 2u;
        if in_range && lane >= half && lane < count {
            states[thread] = total;
        }
        workgroupBarrier();
        if in_range && lane + half < count {
            total = merge(total, states[thread + half * select(params.slots, 1u, along)]);
        }
    }

    if in_range && lane == 0u {
        if params.splits > 1u {
            partials[outer * params.splits + split] = total;
        } else {
            out_store(outer, finish(total));
        }
    }
}
