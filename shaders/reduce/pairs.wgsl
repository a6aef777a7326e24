// Reduces short rows that form a table of pairs, as in the distances between two sets of points. Each leaf depends
// on just one of the table's two axes. A thread takes `height` pairs of one column, and so loads the `repeated`
// leaves once for them all. It does the work of each of a row's lanes in turn.

# include "reduce/members.wgsl"

# set depth = lanes.bit_length() - 1

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    let band = divide_index(index, params.outer_magic1, params.outer_shift1);
    let outer0 = index + {{ height - 1 }}u * band * params.outer_extent1;
    if outer0 >= params.rows {
        return;
    }
    let start0 = row(outer0);
    # for k in range(1, height)
    let outer{{ k }} = outer{{ k - 1 }} + params.outer_extent1;
    var start{{ k }} = start{{ k - 1 }};
    # for leaf in range(operand.leaves | length) if leaf not in repeated
    start{{ k }}[{{ leaf }}] += select(0u, params.leaf{{ leaf }}_outer0, outer{{ k }} < params.rows);
    # endfor
    # endfor
    # for k in range(height)
    let base{{ k }} = origin0(start{{ k }});
    var total{{ k }} = identities0();
    # for level in range(depth)
    var waiting{{ k }}_{{ level }} = identities0();
    # endfor
    # endfor

    // In the order of their reversed bits, the lanes that the tree joins come one after the other.
    for (var turn = 0u; turn < {{ lanes }}u; turn++) {
        var first = first_of({{ "reverseBits(turn) >> %du" % (32 - depth) if depth else "0u" }});
        # for k in range(height)
        total{{ k }} = identities0();
        # endfor
        for (; first + 3u * gap() < params.length; first += {{ 4 * lanes }}u) {
            # for k in range(height)
            let unit{{ k }} = load_unit(start{{ k }}, first, 0xffffffffu);
            # endfor
            # for k in range(height)
            total{{ k }} = merge_all0(total{{ k }}, merge_unit0(unit{{ k }}, first, base{{ k }}));
            # endfor
        }
        # if operand.width == 1
        for (; first < params.length; first += gap()) {
            # for k in range(height)
            total{{ k }} = merge_all0(total{{ k }}, lift_all0(element(start{{ k }}, first), first, base{{ k }}));
            # endfor
        }
        # endif
        # for level in range(depth)
        if (turn & {{ 2 ** level }}u) == 0u {
            # for k in range(height)
            waiting{{ k }}_{{ level }} = total{{ k }};
            # endfor
            continue;
        }
        # for k in range(height)
        total{{ k }} = merge_all0(waiting{{ k }}_{{ level }}, total{{ k }});
        # endfor
        # endfor
    }

    # for k in range(height)
    if outer{{ k }} < params.rows {
        store_totals0(outer{{ k }}, total{{ k }});
    }
    # endfor
}
