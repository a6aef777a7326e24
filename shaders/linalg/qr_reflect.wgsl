// Householder QR of each tile, with LAPACK's signs. The reflectors replace the tile, and R is its small block.
//
// The diagonal holds each reflector's tau. With `compact` it holds its leading 1 instead, and `gram` gets the upper
// triangular S for which Q = I - V S^-1 V^H. Columns must be scaled so that their squares cannot overflow.

# from "linalg/lines.wgsl" import publish with context
# include "linalg/tile.wgsl"

struct Params { compact: bool, first_group: u32 }

var<storage, read_write> v: Elements<T>;
var<storage, read_write> top: Elements<T>;
var<storage, read_write> gram: Elements<T>;

// The row on the diagonal.
var<workgroup> heads: array<T, {{ keepers }}>;

// I - tau u u^H, where u is 1 and then `scale` times the tail, takes the column to `beta` on the diagonal.
struct Reflector { tau: T, scale: T, beta: R }

// Squares below this have lost digits to underflow, and are far beneath the rounding of their column.
fn negligible(square: R) -> bool { return R_below(square, R({{ 0.5 ** (90 if R.itemsize == 4 else 900) }})); }

fn reflector_of(alpha: T, tail: R) -> Reflector {
    let squares = R_add(T_norm(alpha), tail);
    if negligible(tail) && (R_iszero(T_imag(alpha)) || negligible(squares)) {
        return Reflector(T(0), T(0), T_real(alpha));
    }
    let beta = R_copysign(R_sqrt(squares), R_negative(T_real(alpha)));
    let lead = T_subtract(alpha, T_from_R(beta));
    return Reflector(T_over_real(lead, R_negative(beta)), T_reciprocal(lead), beta);
}

fn run(group: u32, thread: u32) {
    let seat = seat_of(group, thread);
    let tile = seat.tile;
    # for i in range(each)
    # for j in range(wide)
    a{{ j }}_{{ i }} = T(0);
    # endfor
    if seat.team + {{ i }}u * params.teams < tile.rows {
        # for j in range(wide)
        a{{ j }}_{{ i }} = v_load(tile.v + (seat.team + {{ i }}u * params.teams) * params.v_row + min(column_of(seat, {{ j }}u), params.columns - 1u));
        # endfor
    }
    # endfor

    // A keeper overwrites entries that other threads have loaded.
    storageBarrier();
    let own_shares = shares_of(seat.kept_tile.slot, seat.kept);
    // Registers cannot be indexed, so they shift as rows are finished: the first of each column is in `row`.
    var row = seat.team;
    // The step's column is the j-th of this lane.
    var lane = 0u;
    var j = 0u;
    // A finished column keeps its tail unscaled until it is stored.
    var kept_scale = T(0);
    for (var step = 0u; step < params.steps; step++) {
        # for j in range(wide)
        if tile.live && seat.lane == lane && j == {{ j }}u {
            {{ publish("seat.line", "a%d_" % j, "T_select(T(0), a%d_0, row > step)" % j) }}
        }
        if tile.live && row == step && column_of(seat, {{ j }}u) < params.columns {
            heads[keeper_of(seat, {{ j }}u)] = a{{ j }}_0;
        }
        # endfor
        workgroupBarrier();
        post_products(seat, thread);
        workgroupBarrier();
        if seat.kept_tile.live {
            let sums = sums_over_teams(vec2(own_shares, shares_of(seat.kept_tile.slot, 0u) + j * LAYER + lane));
            kept_scale = finish_row(seat.kept_tile, seat.kept, step, sums, kept_scale);
        }
        workgroupBarrier();
        subtract_multiples(seat);

        if row + params.teams == step + 1u + seat.team {
            # for j in range(wide)
            # for i in range(each)
            a{{ j }}_{{ i }} = {{ "T(0)" if loop.last else "a%d_%d" % (j, i + 1) }};
            # endfor
            # endfor
            row += params.teams;
        }
        lane++;
        j += u32(lane == params.lanes);
        lane = select(lane, 0u, lane == params.lanes);
    }

    if seat.kept_tile.live {
        heads[thread] = kept_scale;
    }
    workgroupBarrier();
    # for j in range(wide)
    if column_of(seat, {{ j }}u) < params.columns {
        let scale = heads[keeper_of(seat, {{ j }}u)];
        # for i in range(each)
        if row + {{ i }}u * params.teams < tile.rows{{ " && row >= params.steps" if loop.first else "" }} {
            v_store(tile.v + (row + {{ i }}u * params.teams) * params.v_row + column_of(seat, {{ j }}u), T_multiply(a{{ j }}_{{ i }}, scale));
        }
        # endfor
    }
    # endfor
}

// A keeper's part of a step, given the products of the step's tail with its column and with itself. Returns its scale.
fn finish_row(tile: Tile, column: u32, step: u32, sums: array<T, 2>, old_scale: T) -> T {
    let first = tile.slot * params.columns;
    let head = heads[first + column];
    let reflector = reflector_of(heads[first + step], T_real(sums[1]));
    let product = T_conj_fma(reflector.scale, sums[0], head);
    let change = T_multiply(T_conj(reflector.tau), product);
    factors[first + column] = T_select(T(0), T_multiply(reflector.scale, change), column > step);

    if step < tile.rows {
        let reflects = !T_iszero(reflector.tau);
        var in_r = T_select(T(0), T_subtract(head, change), column > step);
        var in_v = T_select(T(0), T_multiply(head, old_scale), column < step);
        var in_s = T_select(T(0), T_conj(T_multiply(product, old_scale)), column < step && reflects);
        if column == step {
            in_r = T_from_R(reflector.beta);
            in_v = T_select(reflector.tau, T(1), params.compact && reflects);
            if params.compact {
                in_s = T_select(T(1), T_reciprocal(reflector.tau), reflects);
            }
        }
        top_store(tile.top + step * params.top_row + column, in_r);
        v_store(tile.v + step * params.v_row + column, in_v);
        if params.compact {
            gram_store((tile.matrix * params.columns + column) * params.columns + step, in_s);
        }
    }
    return T_select(old_scale, reflector.scale, column == step);
}
