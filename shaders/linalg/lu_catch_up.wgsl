// Part of lu_panel.wgsl: repeats the steps before column `first` on the strip, with their pivots and factors known.

// Factors are loaded for this many steps at once.
# set ahead = [[32 // rows_each * 4 // T.itemsize, 1] | max, each, 8] | min

for (var loaded = 0u; loaded < first; loaded += {{ ahead }}u) {
    # for turn in range(ahead)
    # for r in own_rows
    var factor{{ turn }}_{{ r }} = a_load(own{{ r }} + (loaded + {{ turn }}u) * params.column);
    # endfor
    # endfor
    for (var step = loaded; step < loaded + {{ ahead }}u; step++) {
        let line = ((step & 1u) * SLOTS + slot) * PITCH;
        let pivot_row = pivot_rows[slot * COLUMNS + step];
        if live && pivot_row % WORKGROUP_SIZE == lane {
            # for r in own_rows
            if pivot_row == row{{ r }} {
                {{ publish("line", "a%d_" % r, "a%d_0" % r) }}
            }
            # endfor
        }
        workgroupBarrier();
        {{ receive("line", "upper") }}
        # for r in own_rows
        # for k in range(each)
        a{{ r }}_{{ k }} = T_minus_product(a{{ r }}_{{ k }}, factor0_{{ r }}, upper{{ k }});
        # endfor
        # for turn in range(1, ahead)
        factor{{ turn - 1 }}_{{ r }} = factor{{ turn }}_{{ r }};
        # endfor
        # endfor
        if live {
            store_line(line, lane, corner + pivot_row, first, end);
        }
    }
}
