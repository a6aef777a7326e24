// Applies each tile's reflectors, last first, to its small block padded with zeros, or to the identity at the root of
// the tree. The result may replace the reflectors.

# from "linalg/lines.wgsl" import per_vector with context
# include "linalg/tile.wgsl"

struct Params { is_root: bool, out_offset: u32, out_batch: u32, out_row: u32, first_group: u32 }

// These are only read, but either may be `out` too, and a change of access would take another compile.
var<storage, read_write> v: Elements<T>;
var<storage, read_write> top: Elements<T>;
var<storage, read_write> out: Elements<T>;

fn reflector_entry(seat: Seat, row: u32, step: u32) -> T {
    if row > step && row < seat.rows {
        return v_load(seat.v + row * params.v_row + step);
    }
    return T_select(T(0), T(1), row == step);
}

fn initial(seat: Seat, row: u32) -> T {
    if !params.is_root && row < min(seat.rows, params.columns) {
        return top_load(seat.top + row * params.top_row);
    }
    return T_select(T(0), T(1), params.is_root && row == seat.column);
}

fn run(group: u32, thread: u32) {
    let seat = seat_of(group, thread);
    # for i in range(each)
    a{{ i }} = initial(seat, seat.team + {{ i }}u * params.teams);
    # endfor

    for (var left = params.steps; left > 0u; left--) {
        let step = left - 1u;
        let line = line_of(seat, seat.team, step);
        for (var vector = seat.column; seat.live && vector < PITCH - 1u; vector += params.columns) {
            lines[line + vector] = vec4<u32>(
                # for part in range(per_vector)
                T_to_words(reflector_entry(seat, seat.team + (vector * {{ per_vector }}u + {{ part }}u) * params.teams, step)),
                # endfor
            );
        }
        var tau = T(0);
        if step < seat.rows {
            tau = v_load(seat.v + step * params.v_row + step);
        }
        workgroupBarrier();
        post_product(line, thread);
        workgroupBarrier();
        subtract_multiple(line, T_multiply(tau, sum_over_teams(seat, seat.column)));
    }

    storageBarrier();
    let own = params.out_offset + seat.matrix * params.out_batch + seat.first_row * params.out_row + seat.column;
    # for i in range(each)
    if seat.team + {{ i }}u * params.teams < seat.rows {
        out_store(own + (seat.team + {{ i }}u * params.teams) * params.out_row, a{{ i }});
    }
    # endfor
}
