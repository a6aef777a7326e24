// Stores an expression into any layout. Neighbouring threads take neighbouring elements, and each thread starts
// all of its loads before it stores.

struct Params { count: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let first = group * WORKGROUP_SIZE * {{ per_thread }}u + thread;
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
        out_store(address{{ operand.leaves | length - 1 }}(start, index{{ turn }}), value{{ turn }});
    }
    # endfor
}
