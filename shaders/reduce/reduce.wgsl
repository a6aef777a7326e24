// Reduces each row of a fused operand. A workgroup takes `slots` rows. Long rows are split among workgroups, and a
// second launch of the same pipeline, with `merging` set, joins their partial states. If totals are used in the same
// kernel, rows are not split, and are read again from the cache.

# include "reduce/members.wgsl"

var<storage, read_write> partials: array<States0>;

# set rounds = members | groupby("round")
# set shares_totals = spread is not none or rounds | length > 1

# for r, company in rounds
var<workgroup> states{{ r }}: array<States{{ r }}, WORKGROUP_SIZE>;

fn reduce_elements{{ r }}(outer: u32, lane: u32, split: u32) -> States{{ r }} {
    let start = row(outer);
    let origin = origin{{ r }}(start);
    let end = min((split + 1u) * params.chunk, params.length);
    let step = 4u * params.lanes;
    var first = split * params.chunk + first_of(lane);
    var total = identities{{ r }}();
    # if turns > 1
    for (; first + {{ turns - 1 }}u * step + 3u * gap() < end; first += {{ turns }}u * step) {
        # for turn in range(turns)
        let unit{{ turn }} = load_unit(start, first + {{ turn }}u * step, 0xffffffffu);
        # endfor
        # for turn in range(turns)
        total = merge_all{{ r }}(total, merge_unit{{ r }}(unit{{ turn }}, first + {{ turn }}u * step, origin));
        # endfor
    }
    # endif
    for (; first < end; first += step) {
        total = merge_last{{ r }}(total, load_unit(start, first, end - 1u), first, end, origin);
    }
    return total;
}
# endfor

// Few threads are at work here, so each keeps several loads in flight.
fn merge_partials(first: u32, lane: u32) -> States0 {
    var total = identities0();
    for (var index = lane; index < params.length; index += 4u * params.lanes) {
        var four = array(
            # for k in range(4)
            partials[first + min(index + {{ k }}u * params.lanes, params.length - 1u)],
            # endfor
        );
        for (var k = 0u; k < 4u; k++) {
            if index + k * params.lanes < params.length {
                total = merge_all0(total, four[k]);
            }
        }
    }
    return total;
}

# if spread is not none
fn store_row(outer: u32, lane: u32) {
    let start = row(outer);
    for (var first = first_of(lane); first < params.length; first += 4u * params.lanes) {
        let values = load_unit(start, first, params.length - 1u);
        store_unit(start, first, array({% for k in range(4) %}values[{{ k }}].value{{ members | length }}, {% endfor %}));
    }
}
# endif

fn run(group: u32, thread: u32) {
    // Neighbouring threads read neighbouring memory: along a row, or else across the rows.
    let along = {{ "true" if along_rows else "params.merging" }};
    let slot = select(thread % params.slots, thread / params.lanes, along);
    let lane = select(thread / params.slots, thread % params.lanes, along);
    let blocks = (params.rows + params.slots - 1u) / params.slots;
    let outer = group % blocks * params.slots + slot;
    let split = group / blocks;
    let in_range = slot < params.slots && lane < params.lanes && outer < params.rows;

    # for r, company in rounds
    {
        var total = identities{{ r }}();
        if in_range {
            # if shares_totals
            total = reduce_elements{{ r }}(outer, lane, 0u);
            # else
            if params.merging {
                total = merge_partials(outer * params.length, lane);
            } else {
                total = reduce_elements0(outer, lane, split);
            }
            # endif
        }

        for (var count = params.lanes; count > 1u; count = (count + 1u) / 2u) {
            let half = (count + 1u) / 2u;
            if in_range && lane >= half && lane < count {
                states{{ r }}[thread] = total;
            }
            workgroupBarrier();
            if in_range && lane + half < count {
                total = merge_all{{ r }}(total, states{{ r }}[thread + half * select(params.slots, 1u, along)]);
            }
        }

        # if shares_totals
        if lane == 0u {
            states{{ r }}[thread] = total;
        }
        workgroupBarrier();
        share_totals{{ r }}(outer, states{{ r }}[{{ "thread - lane" if along_rows else "slot" }}], in_range && lane == 0u);
        # else
        if in_range && lane == 0u {
            if params.splits > 1u {
                partials[outer * params.splits + split] = total;
            } else {
                store_totals0(outer, total);
            }
        }
        # endif
    }
    # endfor
    # if spread is not none
    if in_range {
        store_row(outer, lane);
    }
    # endif
}
