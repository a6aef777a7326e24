// A pass whose length is a power of two. The points stay in registers, and cross workgroup memory only between
// stages. They cross it one part at a time, which doubles the points or the workgroups that fit.

# include "fft/ends.wgsl"

# set lanes = length // points
# set banks = 32 if R.itemsize == 4 else 16
// One spare cell after each row of banks, and a pitch that spreads neighbouring lines over them, avoid conflicts.
# set padded = length + length // banks
# set skew = [banks // slots, 1] | max if switches.reads_across or switches.writes_across else lanes
# set pitch = padded + (skew - padded) % banks if slots > 1 else padded

const WORKGROUP_SIZE = {{ slots * lanes }}u;

// As words, a part is aligned, and so moves in one access.
var<workgroup> cells: array<{{ words_type(R.itemsize) }}, {{ slots * pitch }}>;

fn take(cell: u32) -> R { return R_from_words(cells[cell]); }

fn cell(seat: Seat, point: u32) -> u32 { return seat.slot * {{ pitch }}u + point + point / {{ banks }}u; }

// The distance in cells to a point whose index has these further bits set.
# macro gap(bits)
{{ bits + bits // banks }}u
# endmacro

fn seat_of(thread: u32, across: bool) -> Seat {
    if across {
        return Seat(thread % {{ slots }}u, thread / {{ slots }}u);
    }
    return Seat(thread / {{ lanes }}u, thread % {{ lanes }}u);
}

fn run(group: u32, thread: u32) {
    let reader = seat_of(thread, reads_across());
    let writer = seat_of(thread, writes_across());
    var x = load(group * {{ slots }}u + reader.slot, reader.lane, {{ lanes }}u);
    var mirrors = Points();

    # for radix in stages
    # set span = points ** loop.index0
    # set seat = "reader" if loop.first else "writer"
    # set turns = points // radix
    # for turn in range(turns)
    {
        # if span > 1
        let phase = ({{ seat }}.lane + {{ turn * lanes }}u) % {{ span }}u;
        # endif
        let y = butterfly{{ radix }}(array(
            x[{{ turn }}],
            # for r in range(1, radix)
            # if span > 1
            multiply(x[{{ turn + r * turns }}], roots_load({{ r * span - 1 }}u + phase)),
            # else
            x[{{ turn + r * turns }}],
            # endif
            # endfor
        ));
        # for r in range(radix)
        x[{{ turn + r * turns }}] = y[{{ r }}];
        # endfor
    }
    # endfor

    # if not loop.last or writes == "spectrum"
    # set stage = loop
    # for part in (".re", ".im")
    {
        # if not (stage.first and loop.first)
        workgroupBarrier();
        # endif
        # set step = lanes if stage.last else span
        let phase = {{ seat }}.lane % {{ step }}u;
        let first = cell({{ seat }}, ({{ seat }}.lane - phase) * {{ points }}u + phase);
        # for point in range(points)
        cells[first + {{ gap(point * step) }}] = R_to_words(x[{{ point }}]{{ part }});
        # endfor
        workgroupBarrier();
        # for point in range(points)
        # if stage.last
        mirrors[{{ point }}]{{ part }} = take(cell(writer, ({{ length - point * lanes }}u - writer.lane) % {{ length }}u));
        # else
        x[{{ point }}]{{ part }} = take(cell(writer, writer.lane) + {{ gap(point * lanes) }});
        # endif
        # endfor
    }
    # endfor
    # endif
    # endfor

    store(group * {{ slots }}u + writer.slot, writer.lane, {{ lanes }}u, {{ length }}u, x, mirrors);
}
