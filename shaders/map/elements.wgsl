// Stores an expression into any layout. Neighbouring threads take neighbouring elements, and each thread starts
// all of its loads before it stores. Any further results go to the row-major `sides`.

struct Params { {{ "first_group: u32, " if in_parts else "" }}count: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> out: Elements<T>;
# for dtype in sides
var<storage, read_write> side{{ loop.index0 }}: Elements<{{ dtype.name }}>;
# endfor

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let first = {{ "(params.first_group + group)" if in_parts else "group" }} * WORKGROUP_SIZE * {{ per_thread }}u + thread;
    if first >= params.count {
        return;
    }
    let start = row(0u);
    # for turn in range(per_thread)
    let index{{ turn }} = first + {{ turn }}u * WORKGROUP_SIZE;
    let value{{ turn }} = element(start, min(index{{ turn }}, params.count - 1u));
    # endfor
    # for turn in range(per_thread)
    if index{{ turn }} < params.count {
        out_store(address{{ operand.leaves | length - 1 }}(start, index{{ turn }}), value{{ turn }}{{ ".value0" if sides else "" }});
        # for dtype in sides
        side{{ loop.index0 }}_store(index{{ turn }}, value{{ turn }}.value{{ loop.index }});
        # endfor
    }
    # endfor
}
