// Part of tiled.wgsl: writes the sums, and a second time with the strides swapped if the tile has a mirror image.

# for i in range(tile.rows_each)
let row{{ i }} = a_first + a_line_of(a_own + {{ i // per_vector * tile.threads_down }}u, {{ i % per_vector }}u);
# endfor
var strides = vec2(u32(params.out_row), u32(params.out_column));
let mirrors = params.triangle == SYMMETRIC && a_first < b_first;
for (var copy = 0u; copy <= u32(mirrors); copy++) {
    // A column past the edge has the sums of the one that it repeats, and stores them again.
    # for j in range(tile.columns_each)
    let column{{ j }} = strides.y * b_kept_line(b_first, b_own + {{ j // per_vector * tile.threads_across }}u, {{ j % per_vector }}u);
    # endfor
    # for rows in range(tile.rows_each) | batch(16 // tile.columns_each)
    {
        # for i in rows
        let start{{ i }} = starts.out + strides.x * min(row{{ i }}, params.rows - 1u);
        # for j in range(tile.columns_each)
        var entry{{ i }}_{{ j }} = sum{{ i }}_{{ j }};
        # endfor
        # endfor
        if params.mode != STORES {
            # for i in rows
            # for j in range(tile.columns_each)
            entry{{ i }}_{{ j }} = joined(out_load(start{{ i }} + column{{ j }}), sum{{ i }}_{{ j }});
            # endfor
            # endfor
            storageBarrier();
        }
        # for i in rows
        if row{{ i }} < params.rows {
            # for j in range(tile.columns_each)
            out_store(start{{ i }} + column{{ j }}, entry{{ i }}_{{ j }});
            # endfor
        }
        # endfor
    }
    # endfor
    strides = strides.yx;
}
