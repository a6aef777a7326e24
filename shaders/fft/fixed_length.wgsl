// A pass compiled for its length, from the `stages` of kernels/fft/stages.py. The points stay in registers, and
// cross workgroup memory only between stages. A stage's tasks, one butterfly each, are dealt out to the threads in
// turns; `x<stage>_<turn>` holds a task's points.

# include "fft/ends.wgsl"

const WORKGROUP_SIZE = {{ tile.threads }}u;

// Crossing one part at a time doubles the points or the workgroups that fit. As words, a cell is aligned, and so moves in one access.
var<workgroup> cells: array<{{ words_type(R.itemsize) }}, {{ cell_count }}>;

// Spare threads repeat the last task, and write nothing.
fn seat_of(task: u32, count: u32, across: bool) -> Seat {
    let last = min(task, {{ tile.slots }}u * count - 1u);
    return Seat(select(last / count, last % {{ tile.slots }}u, across), select(last % count, last / {{ tile.slots }}u, across));
}

# macro if_busy(stage, turn)
# set left = tile.slots * stage.tasks - turn * tile.threads
{{ "if thread < %du" % left if left < tile.threads else "" }}
# endmacro

# macro cell(grid, seat, point)
{{ seat }}.slot * {{ grid.pitch }}u + {{ point }} + ({{ point }}) / {{ grid.block }}u * {{ grid.gap }}u
# endmacro

fn run(group: u32, thread: u32) {
    let first_line = group * {{ tile.slots }}u;

    # for stage in stages
    # set now, before, grid = loop.index0, loop.previtem, stage.grid
    # for turn in range(stage.turns)
    let seat{{ now }}_{{ turn }} = seat_of(thread + {{ turn * tile.threads }}u, {{ stage.tasks }}u, {{ stage.across | lower }});
    var x{{ now }}_{{ turn }} = array<T, {{ stage.radix }}>();
    # endfor

    # if grid
    # for part in (".re", ".im")
    # if now > 1 or not loop.first
    workgroupBarrier();
    # endif
    # for turn in range(before.turns)
    {{ if_busy(before, turn) }} {
        let seat = seat{{ now - 1 }}_{{ turn }};
        # if before.mirrors
        let first = {{ cell(grid, "seat", "seat.lane") }};
        let step = {{ length }}u - 2u * seat.lane;
        # else
        let phase = seat.lane % {{ before.span }}u;
        let first = {{ cell(grid, "seat", "(seat.lane - phase) * %du + phase" % before.radix) }};
        let step = {{ before.span }}u;
        # endif
        # for r in range(before.radix)
        cells[first + {{ r }}u * step] = R_to_words(x{{ now - 1 }}_{{ turn }}[{{ r }}]{{ part }});
        # endfor
    }
    # endfor
    workgroupBarrier();
    # for turn in range(stage.turns)
    {
        let seat = seat{{ now }}_{{ turn }};
        let first = {{ cell(grid, "seat", "seat.lane") }};
        # if stage.mirrors
        let step = select({{ length }}u - 2u * seat.lane, 0u, seat.lane == 0u);
        # else
        let step = {{ stage.tasks + stage.tasks // grid.block * grid.gap }}u;
        # endif
        # for r in range(stage.radix)
        x{{ now }}_{{ turn }}[{{ r }}]{{ part }} = R_from_words(cells[first + {{ r }}u * step]);
        # endfor
    }
    # endfor
    # endfor

    # else
    # for turn in range(stage.turns)
    # set x = "x%d_%d" % (now, turn)
    {
        let seat = seat{{ now }}_{{ turn }};
        # if now > 0
        // The middle of a convolution. The transform back starts with the points that the one there ended with.
        let column = locate(min(first_line + seat.slot, params.lines - 1u)).column;
        # for r in range(stage.radix)
        # set point = "(seat.lane + %du)" % (r * stage.tasks)
        {{ x }}[{{ r }}] = multiply(conjugate(x{{ now - 1 }}_{{ turn }}[{{ r }}]),
            # if chirped
            roots_load({{ first_chirp + length }}u + {{ point }})
            # else
            weights_load(params.first_filter + column + {{ point }} * params.columns)
            # endif
        );
        # endfor
        # elif stage.mirrors
        {{ x }} = load_mirrored(first_line + seat.slot, seat.lane, roots_load({{ stage.first_root }}u + seat.lane));
        # else
        let loaded = load(first_line + seat.slot, seat.lane, {{ stage.tasks }}u);
        # for r in range(points_in)
        {{ x }}[{{ r }}] = loaded[{{ r }}];
        # if chirped
        {{ x }}[{{ r }}] = multiply(loaded[{{ r }}], roots_load({{ first_chirp + r * stage.tasks }}u + seat.lane));
        # endif
        # endfor
        # endif
    }
    # endfor
    # endif

    # if stage.radix > 1 and not stage.mirrors
    # for turn in range(stage.turns)
    # set x = "x%d_%d" % (now, turn)
    {{ if_busy(stage, turn) }} {
        let lane = seat{{ now }}_{{ turn }}.lane;
        # if stage.span > 1
        // Most roots are quicker to make from two others than to load.
        let first_root = {{ stage.first_root }}u + lane % {{ stage.span }}u;
        # for r in range(1, stage.radix)
        # if r > 4 and r % 4
        let root{{ r }} = multiply(root{{ r - r % 4 }}, root{{ r % 4 }});
        # else
        let root{{ r }} = roots_load(first_root + {{ (r - 1) * stage.span }}u);
        # endif
        {{ x }}[{{ r }}] = multiply({{ x }}[{{ r }}], root{{ r }});
        # endfor
        # endif
        {{ x }} = butterfly{{ stage.radix }}({{ x }});
        # if stage.ends_chirp
        # for r in range(stage.radix) if r * stage.tasks < length
        {{ x }}[{{ r }}] = multiply(conjugate({{ x }}[{{ r }}]), roots_load({{ first_chirp + r * stage.tasks }}u + lane));
        # endfor
        # endif
    }
    # endfor
    # endif
    # endfor

    # set stage = stages[-1]
    # for turn in range(stage.turns)
    # set x = "x%d_%d" % (stages | length - 1, turn)
    {{ if_busy(stage, turn) }} {
        let seat = seat{{ stages | length - 1 }}_{{ turn }};
        # if stage.mirrors
        store_mirrored(first_line + seat.slot, seat.lane, {{ x }}[0], {{ x }}[1], roots_load({{ stage.first_root }}u + seat.lane));
        # else
        store(first_line + seat.slot, seat.lane, {{ stage.tasks }}u, array(
            # for r in range(points_out)
            {{ x }}[{{ r }}],
            # endfor
        ));
        # endif
    }
    # endfor
}
