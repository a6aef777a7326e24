// Reduces each row of a fused operand. A workgroup takes `slots` rows, with `lanes` threads on each. Long rows are
// split among workgroups, and a second launch of the same pipeline, with `merging` set, joins their partial states.
//
// Each of the operand's results may have a reduction of its own, a member. The members of one round share a walk over
// the row. Later rounds may use the earlier totals, and so may a last result, which is stored at every position.
// Rows are then not split, and are read again from the cache.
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
    # for member in members
    divisor{{ loop.index0 }}: {{ member.divisor_dtype.name }},
    # endfor
}

# include "fused/operand.wgsl"

# set terms = "Results" if operand.results else operand.dtype.name
# set along_rows = operand.width > 1
# set rounds = members | groupby("round")
# set shares_totals = spread is not none or rounds | length > 1

var<storage, read_write> partials: array<States0>;
# for member in members
var<storage, read_write> out{{ loop.index0 }}: Elements<{{ member.result_dtype.name }}>;
# endfor
# if spread is not none
# set is_wide = operand.leaves[-1].walk == "vector"
var<storage, read_write> whole: {{ ("Vectors<%s, 4>" if is_wide else "Elements<%s>") % spread.name }};
# endif

const WORKGROUP_SIZE = 256u;

# for member in members
# with T = member.dtype, reducer = member.reducer
# set text
# include "reduce/" ~ member.state ~ ".wgsl"
# endset
{{ member.specialised(text) }}
# endwith
var<private> row_total{{ member.number }}: {{ member.result_dtype.name }};
# endfor

// The distance between the elements of a unit.
fn gap() -> u32 { return {{ "1u" if along_rows else "params.lanes" }}; }

fn load_unit(start: Row, first: u32, last: u32) -> array<{{ terms }}, 4> {
    # if along_rows
    return elements(start, first, last);
    # else
    return four_apart(start, first, gap(), last);
    # endif
}

# for r, company in rounds
struct States{{ r }} {
    # for member in company
    state{{ member.number }}: State{{ member.number }},
    # endfor
}

var<workgroup> states{{ r }}: array<States{{ r }}, WORKGROUP_SIZE>;

fn identities{{ r }}() -> States{{ r }} {
    return States{{ r }}({% for member in company %}identity{{ member.number }}(), {% endfor %});
}

fn lift_all{{ r }}(value: {{ terms }}, index: u32, origin: {{ terms }}) -> States{{ r }} {
    return States{{ r }}(
        # for member in company
        # set field = ".value%d" % member.number if operand.results else ""
        lift{{ member.number }}(value{{ field }}, index, origin{{ field }}),
        # endfor
    );
}

fn merge_all{{ r }}(a: States{{ r }}, b: States{{ r }}) -> States{{ r }} {
    return States{{ r }}(
        # for member in company
        merge{{ member.number }}(a.state{{ member.number }}, b.state{{ member.number }}),
        # endfor
    );
}

fn merge_unit{{ r }}(values: array<{{ terms }}, 4>, first: u32, origin: {{ terms }}) -> States{{ r }} {
    return merge_all{{ r }}(
        # for pair in (0, 2)
        merge_all{{ r }}(
            # for k in (pair, pair + 1)
            lift_all{{ r }}(values[{{ k }}], first + {{ k }}u * gap(), origin),
            # endfor
        ),
        # endfor
    );
}

fn reduce_elements{{ r }}(outer: u32, lane: u32, split: u32) -> States{{ r }} {
    let start = row(outer);
    let origin = {{ "load_unit(start, 0u, 0u)[0]" if "moments" in company | map(attribute="state") else terms ~ "()" }};
    let end = min((split + 1u) * params.chunk, params.length);
    let step = 4u * params.lanes;
    var first = split * params.chunk + lane * {{ 4 if along_rows else 1 }}u;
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
        let values = load_unit(start, first, end - 1u);
        if first + 3u * gap() < end {
            total = merge_all{{ r }}(total, merge_unit{{ r }}(values, first, origin));
        } else {
            # for k in range(3)
            if first + {{ k }}u * gap() < end {
                total = merge_all{{ r }}(total, lift_all{{ r }}(values[{{ k }}], first + {{ k }}u * gap(), origin));
            }
            # endfor
        }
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
    for (var first = 4u * lane; first < params.length; first += 4u * params.lanes) {
        let values = elements(start, first, params.length - 1u);
        let place = address{{ operand.leaves | length - 1 }}(start, first);
        # if is_wide
        whole_store(place, array({% for k in range(4) %}values[{{ k }}].value{{ members | length }}, {% endfor %}));
        # else
        # for k in range(4)
        if first + {{ k }}u < params.length {
            whole_store(place + {{ k }}u, values[{{ k }}].value{{ members | length }});
        }
        # endfor
        # endif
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
        # for member in company
        row_total{{ member.number }} = finish{{ member.number }}(states{{ r }}[thread - lane].state{{ member.number }});
        if in_range && lane == 0u {
            out{{ member.number }}_store(outer, row_total{{ member.number }});
        }
        # endfor
        # else
        if in_range && lane == 0u {
            if params.splits > 1u {
                partials[outer * params.splits + split] = total;
            } else {
                # for member in company
                out{{ member.number }}_store(outer, finish{{ member.number }}(total.state{{ member.number }}));
                # endfor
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
