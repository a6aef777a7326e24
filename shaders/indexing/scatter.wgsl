// Stores a fused operand at stored addresses. Its last leaf but one walks `addresses`, and its last the target's
// other axes. An address of -1 is out of range; any other negative one is overwritten by a later index.

struct Params {
    // 0 if the indices are known to be in range.
    fault_code: u32,
    count: u32,
}

# include "fused/operand.wgsl"

var<storage, read> addresses: array<i32>;
var<storage, read_write> out: {{ "array<atomic<u32>>" if T.itemsize < 4 else "Elements<T>" }};
var<storage, read_write> fault: array<u32>;

const WORKGROUP_SIZE = 256u;

# if T.itemsize < 4
// Unlike the usual store, this one lets several threads write the same value to one element.
fn out_store(index: u32, value: T) {
    let word = index / {{ 4 // T.itemsize }}u;
    let shift = index % {{ 4 // T.itemsize }}u * {{ 8 * T.itemsize }}u;
    let bits = T_to_words(value) << shift;
    atomicAnd(&out[word], bits | ~({{ 256 ** T.itemsize - 1 }}u << shift));
    atomicOr(&out[word], bits);
}
# endif

fn run(group: u32, thread: u32) {
    let start = row(0u);
    # for turn in range(turns)
    let index{{ turn }} = (group * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
    let at{{ turn }} = addresses[address{{ operand.leaves | length - 2 }}(start, min(index{{ turn }}, params.count - 1u))];
    let value{{ turn }} = element(start, min(index{{ turn }}, params.count - 1u));
    # endfor
    # for turn in range(turns)
    if index{{ turn }} < params.count && at{{ turn }} >= 0 {
        out_store(u32(at{{ turn }}) + address{{ operand.leaves | length - 1 }}(start, index{{ turn }}), value{{ turn }});
    }
    if at{{ turn }} == -1 && params.fault_code != 0u {
        fault[params.fault_code % arrayLength(&fault)] = params.fault_code;
    }
    # endfor
}
