// Running totals along each row of a fused operand. A workgroup takes `slots` rows, with `lanes` threads on each, and
// walks along them a tile at a time: `turns` units of four neighbouring elements for each thread.
//
// Long rows are split among workgroups. A first launch, with `summing` set, stores each split's total; in the second
// each workgroup starts from the totals of the splits before its own. The order of operations depends on the shape
// alone, so the bits of a result do not depend on what was fused or on its layout.

struct Params {
    summing: bool,
    rows: u32,
    length: u32,
    // The distance in the output between neighbours in a row.
    pitch: u32,
    // 1 if each row of the output starts with the identity.
    initial: u32,
    slots: u32,
    // A power of two.
    lanes: u32,
    // Elements in a split: a whole number of tiles.
    chunk: u32,
}

# include "fused/operand.wgsl"
# include "scan/" ~ state ~ ".wgsl"

var<storage, read_write> totals: array<State>;
var<storage, read_write> out: {{ "Vectors<T, 4>" if wide_stores else "Elements<T>" }};

const WORKGROUP_SIZE = 256u;

# set along_rows = operand.width > 1
# for turn in range(turns)
var<workgroup> states{{ turn }}: array<State, WORKGROUP_SIZE>;
# endfor

// The distance between the threads of a row.
fn gap() -> u32 { return {{ "1u" if along_rows else "params.slots" }}; }

// Elements from `end` on count as the identity.
fn load_unit(start: Row, first: u32, end: u32) -> array<State, 4> {
    # if along_rows
    let values = elements(start, min(first, (end - 1u) & ~3u), end - 1u);
    # else
    let values = four_apart(start, first, 1u, end - 1u);
    # endif
    return array(
        # for k in range(4)
        lift(values[{{ k }}], first + {{ k }}u < end),
        # endfor
    );
}

// Merges one state from each thread of a row.
fn merge_lanes(own: State, thread: u32, lane: u32, in_range: bool) -> State {
    var total = own;
    for (var half = params.lanes / 2u; half > 0u; half /= 2u) {
        if lane >= half && lane < 2u * half {
            states0[thread] = total;
        }
        workgroupBarrier();
        if in_range && lane < half {
            total = merge(total, states0[thread + half * gap()]);
        }
    }
    if lane == 0u {
        states0[thread] = total;
    }
    workgroupBarrier();
    total = states0[thread - lane * gap()];
    workgroupBarrier();
    return total;
}

fn run(launched: u32, thread: u32) {
    // Summing goes backward, so that the second launch starts on what is still in the cache.
    let group = select(launched, params.groups - 1u - launched, params.summing);
    # if along_rows
    let slot = thread / params.lanes;
    let lane = thread % params.lanes;
    # else
    let slot = thread % params.slots;
    let lane = thread / params.slots;
    # endif
    let blocks = (params.rows + params.slots - 1u) / params.slots;
    let split = group / blocks;
    let outer = min(group % blocks * params.slots + slot, params.rows - 1u);
    let in_range = slot < params.slots && lane < params.lanes && group % blocks * params.slots + slot < params.rows;
    let start = row(outer);
    let end = min((split + 1u) * params.chunk, params.length);
    let step = 4u * params.lanes;
    let place = (outer / params.pitch * (params.length + params.initial) + params.initial) * params.pitch
        + outer % params.pitch;

    var earlier = identity();
    if split > 0u && !params.summing {
        for (var index = lane; index < split; index += params.lanes) {
            earlier = merge(earlier, totals[index * params.rows + outer]);
        }
        earlier = merge_lanes(earlier, thread, lane, in_range);
    }
    # if not wide_stores
    if params.initial != 0u && in_range && lane == 0u && split == 0u {
        out_store(place - params.pitch, T({{ 1 if reducer == "prod" else 0 }}));
    }
    # endif

    var running = identity();
    for (var tile = split * params.chunk; tile < end; tile += {{ turns }}u * step) {
        # for turn in range(turns)
        let first{{ turn }} = tile + {{ turn }}u * step + 4u * lane;
        let unit{{ turn }} = load_unit(start, first{{ turn }}, end);
        let own{{ turn }} = merge(merge(merge(unit{{ turn }}[0], unit{{ turn }}[1]), unit{{ turn }}[2]), unit{{ turn }}[3]);
        # endfor
        if params.summing {
            # for turn in range(turns)
            running = merge(running, own{{ turn }});
            # endfor
        } else {
            // Sklansky's scan: in each round, the upper half of a span takes in the lower half's total.
            # for turn in range(turns)
            var before{{ turn }} = identity();
            states{{ turn }}[thread] = own{{ turn }};
            # endfor
            workgroupBarrier();
            for (var half = 1u; half < params.lanes; half *= 2u) {
                if in_range && (lane & half) != 0u {
                    let lower = thread - ((lane & (half - 1u)) + 1u) * gap();
                    # for turn in range(turns)
                    before{{ turn }} = merge(states{{ turn }}[lower], before{{ turn }});
                    # endfor
                    // Only the last thread of a span is ever read again.
                    if (~lane & (half - 1u)) == 0u {
                        # for turn in range(turns)
                        states{{ turn }}[thread] = merge(before{{ turn }}, own{{ turn }});
                        # endfor
                    }
                }
                workgroupBarrier();
            }
            if in_range {
                # for turn in range(turns)
                if first{{ turn }} < end {
                    // One by one, so that a row of up to two units rounds as NumPy's does.
                    let total0 = merge(earlier, merge(running, before{{ turn }}));
                    # for k in range(4)
                    let total{{ k + 1 }} = merge(total{{ k }}, unit{{ turn }}[{{ k }}]);
                    # endfor
                    # if wide_stores
                    out_store(place + first{{ turn }}, array(
                        # for k in range(4)
                        finish(total{{ k + 1 }}),
                        # endfor
                    ));
                    # else
                    # for k in range(4)
                    if first{{ turn }} + {{ k }}u < end {
                        out_store(place + (first{{ turn }} + {{ k }}u) * params.pitch, finish(total{{ k + 1 }}));
                    }
                    # endfor
                    # endif
                }
                running = merge(running, states{{ turn }}[thread + (params.lanes - 1u - lane) * gap()]);
                # endfor
            }
            workgroupBarrier();
        }
    }

    if params.summing {
        running = merge_lanes(running, thread, lane, in_range);
        if in_range && lane == 0u {
            totals[split * params.rows + outer] = running;
        }
    }
}
