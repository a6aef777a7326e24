// What the kernels that reduce rows have in common. Each of the operand's results may have a reduction of its own, a
// member. The members of one round share a walk over the row. Later rounds may use the earlier totals, and so may a
// last result, which is stored at every position.
//
// A row has `lanes` threads. Each combines units of four elements, and a tree joins the threads. All the kernels keep
// this order, which follows from the layout alone. So a result's bits do not depend on what was fused, or on alignment.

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

# for member in members
var<storage, read_write> out{{ loop.index0 }}: Elements<{{ member.result_dtype.name }}>;
# endfor
# if spread is not none
var<storage, read_write> whole: {{ ("Vectors<%s, 4>" if operand.leaves[-1].walk == "vector" else "Elements<%s>") % spread.name }};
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

// Where a thread's first unit starts, and the distance between a unit's elements. Without wide loads, neighbouring
// threads take neighbouring elements.
fn first_of(lane: u32) -> u32 { return lane * {{ operand.width }}u; }
fn gap() -> u32 { return {{ "1u" if operand.width > 1 else "%du" % lanes if lanes is defined else "params.lanes" }}; }

fn load_unit(start: Row, first: u32, last: u32) -> array<{{ terms }}, 4> {
    # if operand.width > 1
    return elements(start, first, last);
    # else
    return four_apart(start, first, gap(), last);
    # endif
}

# for r, company in members | groupby("round")
struct States{{ r }} {
    # for member in company
    state{{ member.number }}: State{{ member.number }},
    # endfor
}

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

// The last unit of a thread may have fewer elements before `end`, or none.
fn merge_last{{ r }}(
    before: States{{ r }}, values: array<{{ terms }}, 4>, first: u32, end: u32, origin: {{ terms }}
) -> States{{ r }} {
    if first + 3u * gap() < end {
        return merge_all{{ r }}(before, merge_unit{{ r }}(values, first, origin));
    }
    var total = before;
    # for k in range(3)
    if first + {{ k }}u * gap() < end {
        total = merge_all{{ r }}(total, lift_all{{ r }}(values[{{ k }}], first + {{ k }}u * gap(), origin));
    }
    # endfor
    return total;
}

fn origin{{ r }}(start: Row) -> {{ terms }} {
    return {{ "load_unit(start, 0u, 0u)[0]" if "moments" in company | map(attribute="state") else terms ~ "()" }};
}

fn store_totals{{ r }}(outer: u32, total: States{{ r }}) {
    # for member in company
    out{{ member.number }}_store(outer, finish{{ member.number }}(total.state{{ member.number }}));
    # endfor
}

// Keeps the totals for later steps. Just one of the row's threads `stores` them.
fn share_totals{{ r }}(outer: u32, total: States{{ r }}, stores: bool) {
    # for member in company
    row_total{{ member.number }} = finish{{ member.number }}(total.state{{ member.number }});
    if stores {
        out{{ member.number }}_store(outer, row_total{{ member.number }});
    }
    # endfor
}
# endfor

# if spread is not none
fn store_unit(start: Row, first: u32, values: array<{{ spread.name }}, 4>) {
    # set address = "address%d" % (operand.leaves | length - 1)
    # if operand.leaves[-1].walk == "vector"
    if first < params.length {
        whole_store({{ address }}(start, first), values);
    }
    # else
    # for k in range(4)
    if first + {{ k }}u * gap() < params.length {
        whole_store({{ address }}(start, first + {{ k }}u * gap()), values[{{ k }}]);
    }
    # endfor
    # endif
}
# endif
