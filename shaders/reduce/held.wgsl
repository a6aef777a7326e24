// Reduces rows that fit in registers, `held` elements to a lane, so each is read once and each step computed once.
// `stages` gives the round that first needs each step. A step that is not `varying` has one value for the whole row.
// If `lanes_each` is 2, a thread stands in for the two lanes that the tree joins first.

# from "fused/step.wgsl" import computed
# include "reduce/members.wgsl"

# set rounds = members | groupby("round")
# set results = operand.results or (operand.steps | length - 1,)
// Only a lane's last unit can pass the end of the row. A second lane's units are numbered after the first's.
# set per_lane = (held + 3) // 4
# set units = range(lanes_each * per_lane)
# set present = range(held) | list + range(4 * per_lane, 4 * per_lane + held * (lanes_each - 1)) | list

# macro name(position, element)
v{{ position }}{{ "_%d" % element if varying[position] else "" }}
#- endmacro

// Zero stands for what is not there yet, or never.
# macro value(position, element, stage)
{{ name(position, element) if stages[position] <= stage and element in present else operand.steps[position].dtype.name ~ "()" }}
# endmacro

# macro define(position, element)
# set step = operand.steps[position]
# set unit = element // 4
# if step.kind != "leaf"
# set names
{% for each in step.operands %}{{ name(each, element) }} {% endfor %}
# endset
let {{ name(position, element) }} = {{ computed(operand, step, names) }};
# else
# set leaf = operand.leaves[step.ordinal]
# set load = "bitcast<i32>" if leaf.buffer is none else "input%d_load" % leaf.buffer
# set index = "first%d + %du * gap()" % (unit, element % 4)
# if (unit + 1) % per_lane == 0
# set index = "min(%s, %s)" % (index, "last & ~3u" if leaf.walk == "vector" else "last")
# endif
# if leaf.walk != "vector"
let {{ name(position, element) }} = {{ load }}(address{{ step.ordinal }}(start, {{ index }}));
# else
# if element % 4 == 0
let wide{{ position }}_{{ unit }} = {{ load }}(address{{ step.ordinal }}(start, {{ index }}));
# endif
let {{ name(position, element) }} = wide{{ position }}_{{ unit }}[{{ element % 4 }}];
# endif
# endif
# endmacro

// All of a stage's loads are under way before anything waits for one.
# macro compute(stage)
# for is_leaf in (true, false)
# for step in operand.steps
# set position = loop.index0
# if stages[position] == stage and (step.kind == "leaf") == is_leaf
{% for element in (present if varying[position] else [0]) %}{{ define(position, element) }}{% endfor %}
# endif
# endfor
# endfor
# endmacro

fn row_threads() -> u32 { return params.lanes / {{ lanes_each }}u; }

# for r, company in rounds
var<workgroup> states{{ r }}: array<States{{ r }}, WORKGROUP_SIZE>;

// With no loop in the way, a compiler would fold what follows from these, and round otherwise than the device does.
fn hidden_identities{{ r }}() -> States{{ r }} {
    if params.zero != 0u {
        return states{{ r }}[0];
    }
    return identities{{ r }}();
}

// Gives each of a row's threads the total of them all.
fn join{{ r }}(own: States{{ r }}, thread: u32, lane: u32) -> States{{ r }} {
    var total = own;
    if row_threads() > 1u {
        states{{ r }}[thread] = total;
        workgroupBarrier();
        for (var half = row_threads() / 2u; half > 1u; half /= 2u) {
            if lane < half {
                total = merge_all{{ r }}(total, states{{ r }}[thread + half]);
                states{{ r }}[thread] = total;
            }
            workgroupBarrier();
        }
        total = merge_all{{ r }}(states{{ r }}[thread - lane], states{{ r }}[thread - lane + 1u]);
    }
    return total;
}
# endfor

# if tiled
// A workgroup's results, where the stores of a row's few threads would fill little of each memory transaction.
var<workgroup> tile: array<{{ spread.name }}, {{ 256 * held }}>;
# endif

fn run(group: u32, thread: u32) {
    let lane = thread & (row_threads() - 1u);
    let slot = thread >> firstTrailingBit(row_threads());
    let outer = group * params.slots + slot;
    let in_range = outer < params.rows;
    let start = row(min(outer, params.rows - 1u));
    let last = params.length - 1u;
    # for unit in units
    let first{{ unit }} = first_of(lane + {{ unit // per_lane }}u * row_threads()) + {{ unit % per_lane * 4 }}u * params.lanes;
    # endfor

    # for r, company in rounds
    {{ compute(r) }}
    let base{{ r }} = origin{{ r }}(start);
    # for unit in units
    # set total = "total%d_%d" % (r, unit // per_lane)
    # if unit % per_lane == 0
    var {{ total }} = hidden_identities{{ r }}();
    # endif
    # set terms
    array(
        # for element in range(4 * unit, 4 * unit + 4)
        {{ "Results" if operand.results else "" }}(
            {% for position in results %}{{ value(position, element, r) }}{{ "" if loop.last else "," }}{% endfor %}
        ),
        # endfor
    )
    # endset
    # if (unit + 1) % per_lane == 0
    {{ total }} = merge_last{{ r }}({{ total }}, {{ terms }}, first{{ unit }}, params.length, base{{ r }});
    # else
    {{ total }} = merge_all{{ r }}({{ total }}, merge_unit{{ r }}({{ terms }}, first{{ unit }}, base{{ r }}));
    # endif
    # endfor
    # if lanes_each == 2
    total{{ r }}_0 = merge_all{{ r }}(total{{ r }}_0, total{{ r }}_1);
    # endif
    let total{{ r }} = join{{ r }}(total{{ r }}_0, thread, lane);
    # if spread is none and loop.last
    if in_range && lane == 0u {
        store_totals{{ r }}(outer, total{{ r }});
    }
    # else
    share_totals{{ r }}(outer, total{{ r }}, in_range && lane == 0u);
    # endif
    # endfor

    # if spread is not none
    # set stage = rounds | length
    {{ compute(stage) }}
    # if tiled
    # for element in range(held)
    let index{{ element }} = first{{ element // 4 }} + {{ element % 4 }}u * gap();
    if index{{ element }} <= last {
        tile[slot * params.length + index{{ element }}] = {{ name(results[-1], element) }};
    }
    # endfor
    workgroupBarrier();
    let count = min(params.slots, params.rows - group * params.slots) * params.length;
    let place = address{{ operand.leaves | length - 1 }}(row(group * params.slots), 0u);
    for (var index = thread; index < count; index += WORKGROUP_SIZE) {
        whole_store(place + index, tile[index]);
    }
    # else
    if in_range {
        # for unit in units
        store_unit(start, first{{ unit }}, array(
            {% for k in range(4) %}{{ value(results[-1], 4 * unit + k, stage) }}, {% endfor %}
        ));
        # endfor
    }
    # endif
    # endif
}
