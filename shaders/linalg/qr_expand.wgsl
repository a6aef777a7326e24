// Applies each tile's reflectors, last first, to its small block padded with zeros, or to the identity at the root of
// the tree. The result may replace the reflectors.

# from "linalg/lines.wgsl" import per_vector with context
# include "linalg/tile.wgsl"

struct Params { is_root: bool, out_offset: u32, out_batch: u32, out_row: u32, first_group: u32 }

// These are only read, but either may be `out` too, and a change of access would take another compile.
var<storage, read_write> v: Elements<T>;
var<storage, read_write> top: Elements<T>;
var<storage, read_write> out: Elements<T>;

fn reflector_entry(tile: Tile, row: u32, step: u32) -> T {
    if row > step && row < tile.rows {
        return v_load(tile.v + row * params.v_row + step);
    }
    return T_select(T(0), T(1), row == step);
}

// One vector of the team's line.
fn reflector_part(seat: Seat, vector: u32, step: u32) -> vec4<u32> {
    return vec4<u32>(
        # for part in range(per_vector)
        T_to_words(reflector_entry(seat.tile, seat.team + (vector * {{ per_vector }}u + {{ part }}u) * params.teams, step)),
        # endfor
    );
}

fn tau_of(tile: Tile, step: u32) -> T {
    if step < tile.rows {
        return v_load(tile.v + step * params.v_row + step);
    }
    return T(0);
}

fn run(group: u32, thread: u32) {
    let seat = seat_of(group, thread);
    let tile = seat.tile;
    # for i in range(each)
    {
        let row = seat.team + {{ i }}u * params.teams;
        # for j in range(wide)
        a{{ j }}_{{ i }} = T_select(T(0), T(1), params.is_root && row == column_of(seat, {{ j }}u));
        # endfor
        if !params.is_root && row < min(tile.rows, params.columns) {
            # for j in range(wide)
            a{{ j }}_{{ i }} = top_load(tile.top + row * params.top_row + min(column_of(seat, {{ j }}u), params.columns - 1u));
            # endfor
        }
    }
    # endfor

    let own_shares = shares_of(seat.kept_tile.slot, seat.kept);
    // These are loaded a step ahead. The step before the first wraps round to past the last row, and so loads nothing.
    var part = reflector_part(seat, min(seat.lane, PITCH - 2u), params.steps - 1u);
    var tau = tau_of(seat.kept_tile, params.steps - 1u);
    for (var left = params.steps; left > 0u; left--) {
        if tile.live && seat.lane < PITCH - 1u {
            lines[seat.line + seat.lane] = part;
        }
        for (var first = params.lanes; first < PITCH - 1u; first += params.lanes) {
            if tile.live && first + seat.lane < PITCH - 1u {
                lines[seat.line + first + seat.lane] = reflector_part(seat, first + seat.lane, left - 1u);
            }
        }
        let own_tau = tau;
        part = reflector_part(seat, min(seat.lane, PITCH - 2u), left - 2u);
        tau = tau_of(seat.kept_tile, left - 2u);
        workgroupBarrier();
        post_products(seat, thread);
        workgroupBarrier();
        if seat.kept_tile.live {
            factors[thread] = T_multiply(own_tau, sums_over_teams(vec2(own_shares))[0]);
        }
        workgroupBarrier();
        subtract_multiples(seat);
    }

    storageBarrier();
    let start = params.out_offset + tile.matrix * params.out_batch + tile.first_row * params.out_row;
    # for i in range(each)
    if seat.team + {{ i }}u * params.teams < tile.rows {
        # for j in range(wide)
        if column_of(seat, {{ j }}u) < params.columns {
            out_store(start + (seat.team + {{ i }}u * params.teams) * params.out_row + column_of(seat, {{ j }}u), a{{ j }}_{{ i }});
        }
        # endfor
    }
    # endfor
}
