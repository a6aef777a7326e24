// The last steps of the reduction to a tridiagonal matrix, from `first_step` on, with the matrix in registers.
//
// A workgroup takes one matrix. Its threads form a square, and each holds every SPAN-th entry of every SPAN-th row.
// Registers cannot be indexed, so they shift after SPAN steps. Indices count from the first row that is still held.

# include "spectra/reflectors.wgsl"
# set own = range(each)

struct Params { first_group: u32 }

const SPAN = {{ span }}u;
const WORKGROUP_SIZE = SPAN * SPAN;
const WIDTH = SPAN * {{ each }}u;
const PITCH = SPAN + 1u;

// The conjugate of the step's row, from its lead on.
var<workgroup> line: array<T, WIDTH>;
var<workgroup> squares: array<R, SPAN>;
var<workgroup> partials: array<T, WIDTH * PITCH>;
// The reflector v and the product p of the update that is owed, and the terms and sums of p^H tau v.
var<workgroup> vector: array<T, WIDTH>;
var<workgroup> product: array<T, WIDTH>;
var<workgroup> overlaps: array<R, WIDTH>;
var<workgroup> overlap_sums: array<R, SPAN>;

// Adds `count` neighbours in pairs.
# macro sum(type, name, start, count, step=1)
# if count == 1
{{ name }}[{{ start }}]
# else
{{ type }}_add({{ sum(type, name, start, count // 2, step) }}, {{ sum(type, name, "%s + %du" % (start, count // 2 * step), count - count // 2, step) }})
# endif
# endmacro

fn owe(index: u32, v: T, p: T, tau: T) {
    vector[index] = v;
    product[index] = p;
    overlaps[index] = real_product(p, T_multiply(tau, v));
}

fn run(group: u32, thread: u32) {
    let matrix = params.first_group + group;
    let order = params.order;
    let down = thread / SPAN;
    let across = thread % SPAN;
    var corner = params.first_step;

    # for i in own
    let start{{ i }} = (matrix * order + min(corner + down + {{ i }}u * SPAN, order - 1u)) * order;
    # for j in own
    var a{{ i }}_{{ j }} = T_select(T(0), work_load(start{{ i }} + min(corner + across + {{ j }}u * SPAN, order - 1u)),
        corner + max(down + {{ i }}u * SPAN, across + {{ j }}u * SPAN) < order);
    # endfor
    # endfor
    if thread < WIDTH {
        owe(thread, T(0), T(0), T(0));
        if corner > 0u && corner + thread < order {
            let earlier = reflector_start(matrix, corner, 1u);
            let p = products_load(product_start(matrix, corner, 1u) + corner + thread);
            owe(thread, reflectors_load(earlier + corner + thread), p, reflectors_load(earlier + order));
        }
    }

    for (var step = params.first_step; step < order; step++) {
        workgroupBarrier();
        if thread < SPAN {
            overlap_sums[thread] = {{ sum("R", "overlaps", "thread", each, span) }};
        }
        workgroupBarrier();
        let correction = T_from_R(R_multiply({{ sum("R", "overlap_sums", "0u", span) }}, R(-0.5)));

        // An entry and its mirror image take the same two products in the same order, and so stay exact conjugates.
        # for j in own
        let column_v{{ j }} = T_conj(vector[across + {{ j }}u * SPAN]);
        let column_w{{ j }} = T_conj(T_fma(vector[across + {{ j }}u * SPAN], correction, product[across + {{ j }}u * SPAN]));
        # endfor
        # for i in own
        {
            let v = vector[down + {{ i }}u * SPAN];
            let w = T_fma(v, correction, product[down + {{ i }}u * SPAN]);
            # for j in own
            # set a = "a%d_%d" % (i, j)
            # if i > j
            {{ a }} = T_minus_product(T_minus_product({{ a }}, w, column_v{{ j }}), v, column_w{{ j }});
            # elif i < j
            {{ a }} = T_minus_product(T_minus_product({{ a }}, column_w{{ j }}, v), column_v{{ j }}, w);
            # else
            {{ a }} = T_subtract({{ a }}, T_add(T_multiply(w, column_v{{ j }}), T_multiply(v, column_w{{ j }})));
            # endif
            # endfor
        }
        # endfor

        if step == corner + SPAN {
            corner = step;
            # for i in own
            # for j in own
            a{{ i }}_{{ j }} = {{ "a%d_%d" % (i + 1, j + 1) if [i, j] | max < each - 1 else "T(0)" }};
            # endfor
            # endfor
        }
        let lead = step - corner + 1u;
        let place = 2u * matrix * order + step;
        if down + 1u == lead {
            var share = R(0);
            # for j in own
            let x{{ j }} = T_conj({{ "a0_%d" % j if j else "T_select(T(0), a0_0, across >= lead)" }});
            line[across + {{ j }}u * SPAN] = x{{ j }};
            share = R_quick_add(share, squared(x{{ j }}));
            # endfor
            squares[across] = share;
            if across == down {
                band_store(place, T_real(a0_0));
            }
        }
        workgroupBarrier();

        // The product is taken with a vector that is not yet scaled, which hides the wait for the reflector's quotients.
        let reflector = reflector_of(line[lead], {{ sum("R", "squares", "0u", span) }});
        let head = T_subtract(line[lead], T_from_R(reflector.beta));
        # for j in own
        let u{{ j }} = {{ "line[across + %du * SPAN]" % j if j > 1 else "T_select(line[across + %du * SPAN], head, across + %du * SPAN == lead)" % (j, j) }};
        # endfor
        # for i in own
        {
            var total = T(0);
            # for j in own
            total = T_fma(a{{ i }}_{{ j }}, u{{ j }}, total);
            # endfor
            partials[(down + {{ i }}u * SPAN) * PITCH + across] = total;
        }
        # endfor
        workgroupBarrier();

        if thread < WIDTH {
            let v = T_select(T_multiply(line[thread], reflector.scale), T(1), thread == lead);
            let image = T_multiply({{ sum("T", "partials", "thread * PITCH", span) }}, reflector.scale);
            owe(thread, v, T_multiply(reflector.tau, image), reflector.tau);
            let own_reflector = reflector_start(matrix, step, 0u);
            if thread >= lead && corner + thread < order {
                reflectors_store(own_reflector + corner + thread, v);
            } else if thread == 0u {
                band_store(place + order, reflector.beta);
                reflectors_store(own_reflector + order, reflector.tau);
            }
        }
    }
}
