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
var<workgroup> heads: array<T, WORKGROUP_SIZE>;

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
    let column = seat.column;
    let own = seat.v + column;
    # for i in range(each)
    a{{ i }} = T(0);
    if seat.team + {{ i }}u * params.teams < seat.rows {
        a{{ i }} = v_load(own + (seat.team + {{ i }}u * params.teams) * params.v_row);
    }
    # endfor

    // Registers cannot be indexed, so they shift as rows are finished: a0 is in `row`.
    var row = seat.team;
    // A finished column keeps its tail unscaled until it is stored.
    var own_scale = T(0);
    for (var step = 0u; step < params.steps; step++) {
        let line = line_of(seat, seat.team, step);
        if seat.live && column == step {
            {{ publish("line", "a", "T_select(T(0), a0, row > step)") }}
        }
        if seat.live && row == step {
            heads[seat.slot * params.columns + column] = a0;
        }
        workgroupBarrier();
        let alpha = heads[seat.slot * params.columns + step];
        let head = heads[seat.slot * params.columns + column];
        post_product(line, thread);
        workgroupBarrier();

        let reflector = reflector_of(alpha, T_real(sum_over_teams(seat, step)));
        let product = T_conj_fma(reflector.scale, sum_over_teams(seat, column), head);
        let change = T_multiply(T_conj(reflector.tau), product);
        if column > step {
            subtract_multiple(line, T_multiply(reflector.scale, change));
        } else if column == step {
            own_scale = reflector.scale;
        }

        if row == step && row < seat.rows {
            let reflects = !T_iszero(reflector.tau);
            var in_r = T_select(T(0), T_subtract(head, change), column > step);
            var in_v = T_select(T(0), T_multiply(head, own_scale), column < step);
            if column == step {
                in_r = T_from_R(reflector.beta);
                in_v = T_select(reflector.tau, T(1), params.compact && reflects);
            }
            top_store(seat.top + step * params.top_row, in_r);
            v_store(own + step * params.v_row, in_v);
            if params.compact {
                var in_s = T_select(T(0), T_conj(T_multiply(product, own_scale)), column < step && reflects);
                if column == step {
                    in_s = T_select(T(1), T_reciprocal(reflector.tau), reflects);
                }
                gram_store((seat.matrix * params.columns + column) * params.columns + step, in_s);
            }
        }
        if row + params.teams == step + 1u + seat.team {
            # for i in range(each)
            a{{ i }} = {{ "T(0)" if loop.last else "a%d" % (i + 1) }};
            # endfor
            row += params.teams;
        }
    }

    # for i in range(each)
    if row < seat.rows{{ " && row >= params.steps" if loop.first else "" }} {
        v_store(own + row * params.v_row, T_multiply(a{{ i }}, own_scale));
    }
    row += params.teams;
    # endfor
}
