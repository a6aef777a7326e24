// Evaluates a spline over a row-major source of S, in T, one result to a thread.
// `terms` lists, for each of `axes`, the result's axes that its coordinate depends on. With none, they are given.

struct Params {
    first_group: u32, offset: i32, fill: T, lost: T,
    rows: u32, tiles_across: u32, width_shift: u32,
    # for axis in range(result_rank)
    count{{ axis }}: u32,
    # endfor
    # for axis in range(rank)
    stride{{ axis }}: i32,
    # endfor
    # for axis in axes
    extent{{ axis }}: i32, period{{ axis }}: i32, last{{ axis }}: C,
    # endfor
    # if terms is none
    coordinates_offset: u32,
    # else
    # for axis in axes
    offset{{ axis }}: C,
    # for other in terms[loop.index0]
    factor{{ axis }}_{{ other }}: C,
    # if shifted
    shift{{ axis }}_{{ other }}: C,
    # endif
    # endfor
    # endfor
    # endif
}

# include "ndimage/locate.wgsl"

var<storage, read> source: Elements<S>;
# if terms is none
var<storage, read> coordinates: Elements<C>;
# endif
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;
# set width = order + 1
# set exact = T == float64

// The distances in memory of the elements under the spline. That of the constant is negative.
fn steps_from(first: i32, extent: i32, stride: i32) -> array<i32, {{ width }}> {
    var steps = array<i32, {{ width }}>();
    if first >= 0 && first + {{ order }} < extent {
        # for tap in range(width)
        steps[{{ tap }}] = (first + {{ tap }}) * stride;
        # endfor
    } else {
        # for tap in range(width)
        steps[{{ tap }}] = element_at(first + {{ tap }}, extent) * stride;
        # endfor
    }
    return steps;
}

# if order
fn weights_at(fraction: T) -> array<T, {{ width }}> {
    # if order == 1
    let first = T_subtract(T(1), fraction);
    return array(first, T_subtract(T(1), first));
    # elif emulated
    var weights = array<T, {{ width }}>();
    var pieces = array({% for piece in pieces %}{% for each in piece %}T({{ each }}), {% endfor %}{% endfor %});
    for (var term = params.zero; term < {{ width * width }}u; term++) {
        weights[term / {{ width }}u] = T_fma(weights[term / {{ width }}u], fraction, pieces[term]);
    }
    return weights;
    # else
    var weights = array<T, {{ width }}>();
    # for piece in pieces
    # set tap = loop.index0
    weights[{{ tap }}] = T({{ piece[0] }});
    # for coefficient in piece[1:]
    weights[{{ tap }}] = T_fma(weights[{{ tap }}], fraction, T({{ coefficient }}));
    # endfor
    # endfor
    return weights;
    # endif
}
# endif

// The innermost two axes are unrolled, unless T is `emulated` and so slow to compile.
# macro visit(depth, taps)
# if depth == axes | length
{
    var address = base;
    var constant = false;
    # for axis in axes
    # if blends_constant
    constant |= steps{{ axis }}[{{ taps[loop.index0] }}] < 0;
    address += max(steps{{ axis }}[{{ taps[loop.index0] }}], 0);
    # else
    address += steps{{ axis }}[{{ taps[loop.index0] }}];
    # endif
    # endfor
    var term = T_select(T_from_S(source_load(bitcast<u32>(address))), params.fill, constant);
    # if order and axes
    // In double precision, rounded as SciPy rounds, since that decides ties in an integer image.
    # for axis in axes
    term = T_{{ "" if exact else "quick_" }}multiply(term, weights{{ axis }}[{{ taps[loop.index0] }}]);
    # endfor
    total = T_{{ "" if exact else "quick_" }}add(total, term);
    # else
    total = term;
    # endif
}
# elif order and (emulated or depth + 2 < axes | length)
for (var tap{{ depth }} = {{ "params.zero" if emulated else "0u" }}; tap{{ depth }} < {{ width }}u; tap{{ depth }}++) {
    {{ visit(depth + 1, taps + ["tap%d" % depth]) }}
}
# else
# for tap in range(width)
{{ visit(depth + 1, taps + [tap]) }}
# endfor
# endif
# endmacro

fn sampled(row: u32, column: u32, index: u32) -> T {
    let at{{ result_rank - 1 }} = column;
    var rest = row;
    # for axis in range(result_rank - 2, 0, -1)
    let at{{ axis }} = rest % params.count{{ axis }};
    rest /= params.count{{ axis }};
    # endfor
    # if result_rank > 1
    let at0 = rest;
    # endif
    var base = params.offset;
    # for axis in range(rank) if axis not in axes
    base += i32(at{{ axis }}) * params.stride{{ axis }};
    # endfor

    # for axis in axes
    # if terms is none
    var coordinate{{ axis }} = coordinates_load(params.coordinates_offset + {{ axis }}u * params.rows * params.count{{ result_rank - 1 }} + index);
    # else
    var coordinate{{ axis }} = params.offset{{ axis }};
    # for other in terms[loop.index0]
    {
        let position = C_from_uint32(at{{ other }});
        let moved = {{ "C_add(position, params.shift%d_%d)" % (axis, other) if shifted else "position" }};
        coordinate{{ axis }} = C_add(coordinate{{ axis }}, C_multiply(moved, params.factor{{ axis }}_{{ other }}));
    }
    # endfor
    # endif
    # if margin
    coordinate{{ axis }} = C_add(coordinate{{ axis }}, C({{ margin }}));
    # endif
    let location{{ axis }} = locate(coordinate{{ axis }}, params.last{{ axis }}, params.extent{{ axis }}, params.period{{ axis }});
    if !location{{ axis }}.found {
        return params.lost;
    }
    # endfor

    # for axis in axes
    var steps{{ axis }} = steps_from(location{{ axis }}.first, params.extent{{ axis }}, params.stride{{ axis }});
    # if order
    var weights{{ axis }} = weights_at(T_from_C(location{{ axis }}.fraction));
    # endif
    # endfor
    var total = T(0);
    {{ visit(0, []) }}
    return total;
}

fn run(own_group: u32, thread: u32) {
    let group = params.first_group + own_group;
    let width = params.count{{ result_rank - 1 }};
    let down = group / params.tiles_across;
    let row = (down * WORKGROUP_SIZE + thread) >> params.width_shift;
    let column = ((group - down * params.tiles_across) << params.width_shift) + (thread & ((1u << params.width_shift) - 1u));
    if row < params.rows && column < width {
        out_store(row * width + column, sampled(row, column, row * width + column));
    }
}
