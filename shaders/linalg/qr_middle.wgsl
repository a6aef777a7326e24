// The middle factor M of a block reflector I - V M V^H, by Gauss-Jordan inversion. A thread holds one row.
//
// Unless `rebuilds`, the block is the S of qr_reflect.wgsl, and M its inverse. Otherwise it is the top of a matrix Q
// with orthonormal columns, and this finds the reflector whose first columns are Q D: V = Q - D and
// M = -D (top of V)^-H. The signs D keep every pivot at least 1 in size, and are those that Householder QR picks
// (Ballard et al., "Reconstructing Householder vectors from tall-skinny QR").

# from "linalg/lines.wgsl" import per_vector, publish, receive with context

struct Params { size: u32, offset: u32, batch: u32, row: u32, rebuilds: bool, writes_diagonal: bool }

var<storage, read_write> block: Elements<T>;
var<storage, read_write> middle: Elements<T>;
var<storage, read_write> signs: Elements<R>;

const WORKGROUP_SIZE = {{ each }}u;
const SIDE = {{ each // per_vector }}u;

var<workgroup> lines: array<vec4<u32>, 2u * SIDE>;
var<workgroup> flipped: array<u32, WORKGROUP_SIZE>;

fn sign_of(row: u32) -> R { return R_select(R(1), R(-1), flipped[row] != 0u); }

fn run(group: u32, thread: u32) {
    let own = params.offset + group * params.batch + thread * params.row;
    # for k in range(each)
    var a{{ k }} = T_select(T(0), T(1), thread == {{ k }}u);
    if max(thread, {{ k }}u) < params.size {
        a{{ k }} = block_load(own + {{ k }}u);
    }
    # endfor

    // Each step rotates the registers by one, so that the pivot's column is in a0.
    for (var step = 0u; step < WORKGROUP_SIZE; step++) {
        let line = (step & 1u) * SIDE;
        if thread == step {
            if params.rebuilds {
                flipped[thread] = u32(!R_signbit(T_real(a0)));
                a0 = T_subtract(a0, T_from_R(sign_of(thread)));
            }
            {{ publish("line", "a", "a0") }}
            # for k in range(each)
            a{{ k }} = T({{ 0 if k else -1 }});
            # endfor
        }
        workgroupBarrier();
        {{ receive("line", "pivot") }}
        let factor = T_divide(a0, pivot0);
        # for k in range(1, each)
        a{{ k - 1 }} = T_minus_product(a{{ k }}, factor, pivot{{ k }});
        # endfor
        a{{ each - 1 }} = T_negative(factor);
    }

    if thread >= params.size {
        return;
    }
    let start = group * params.size * params.size;
    # for k in range(each)
    if {{ k }}u < params.size {
        if params.rebuilds {
            middle_store(start + {{ k }}u * params.size + thread, T_conj(T_select(T_negative(a{{ k }}), a{{ k }}, flipped[{{ k }}] != 0u)));
        } else {
            middle_store(start + thread * params.size + {{ k }}u, a{{ k }});
        }
    }
    # endfor
    if params.rebuilds {
        signs_store(group * params.size + thread, sign_of(thread));
        if params.writes_diagonal {
            block_store(own + thread, T_subtract(block_load(own + thread), T_from_R(sign_of(thread))));
        }
    }
}
