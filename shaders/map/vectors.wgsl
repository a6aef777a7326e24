// Stores an expression into a dense, aligned output. Each thread writes one vector. Any further results go to the
// row-major `sides`, whose buffers are theirs alone.

struct Params { {{ "first_group: u32, " if in_parts else "" }}count: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> out: Vectors<T, {{ per_thread }}>;
# for dtype in sides
var<storage, read_write> side{{ loop.index0 }}: Vectors<{{ dtype.name }}, {{ per_thread }}>;
# endfor

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let first = ({{ "(params.first_group + group)" if in_parts else "group" }} * WORKGROUP_SIZE + thread) * {{ per_thread }}u;
    if first >= params.count {
        return;
    }
    let start = row(0u);
    let place = address{{ operand.leaves | length - 1 }}(start, first);
    # if sides
    let results = elements(start, first, params.count - 1u);
    # macro lanes_of(result)
    array({% for lane in range(per_thread) %}results[{{ lane }}].value{{ result }}, {% endfor %})
    # endmacro
    # for dtype in sides
    side{{ loop.index0 }}_store(first, {{ lanes_of(loop.index) }});
    # endfor
    var values = {{ lanes_of(0) }};
    # else
    var values = elements(start, first, params.count - 1u);
    # endif
    if first + {{ per_thread }}u > params.count {
        // What follows the last element may belong to another view.
        let old = out_load(place);
        # for lane in range(1, per_thread)
        if first + {{ lane }}u >= params.count { values[{{ lane }}] = old[{{ lane }}]; }
        # endfor
    }
    out_store(place, values);
}
