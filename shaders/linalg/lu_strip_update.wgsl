// Part of lu_panel.wgsl: carries a finished strip, columns `first` to `end`, into the rest of the panel.

// First the rows of U, with one thread on each column.
storageBarrier();
# for k in range(width)
let pivot{{ k }} = corner + pivot_rows[slot * WIDTH + {{ k }}u];
# endfor
if live && end + lane < params.columns {
    # for k in range(width)
    var upper{{ k }} = a_load(pivot{{ k }} + (end + lane) * size);
    # for j in range(k)
    upper{{ k }} = T_minus_product(upper{{ k }}, a_load(pivot{{ k }} + (first + {{ j }}u) * size), upper{{ j }});
    # endfor
    # endfor
    # for k in range(1, width)
    a_store(pivot{{ k }} + (end + lane) * size, upper{{ k }});
    # endfor
}
storageBarrier();

// Then the rows that are left.
# for r in own_rows
let remains{{ r }} = position{{ r }} >= i32(end);
if remains{{ r }} {
    # for k in range(width)
    a{{ r }}_{{ k }} = a_load(corner + (first + {{ k }}u) * size + row{{ r }});
    # endfor
}
# endfor
for (var column = end; live && column < params.columns; column++) {
    # for r in own_rows
    var entry{{ r }} = T(0);
    if remains{{ r }} {
        entry{{ r }} = a_load(corner + column * size + row{{ r }});
    }
    # endfor
    # for k in range(width)
    let upper{{ k }} = a_load(pivot{{ k }} + column * size);
    # endfor
    # for r in own_rows
    # for k in range(width)
    entry{{ r }} = T_minus_product(entry{{ r }}, a{{ r }}_{{ k }}, upper{{ k }});
    # endfor
    if remains{{ r }} {
        a_store(corner + column * size + row{{ r }}, entry{{ r }});
    }
    # endfor
}
// In the next strip, other threads overwrite the rows that become pivots.
storageBarrier();
