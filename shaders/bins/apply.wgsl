// Combines each element of a target, which the operand walks, with its entry in the table that tally.wgsl filled.

struct Params { count: u32, headroom: u32 }

# include "fused/operand.wgsl"
# include "bins/entries.wgsl"

var<storage, read> table: array<u32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let bin = group * WORKGROUP_SIZE + thread;
    if bin >= params.count {
        return;
    }
    let entry = {{ words_type(4 * pitch) }}(
        # for k in range(pitch)
        table[{{ pitch }}u * bin + {{ k }}u],
        # endfor
    );
    if all(entry == {{ words_type(4 * pitch) }}()) {
        return;
    }
    # if stage == "fixed"
    let total = from_fixed(vec4({{ "0u, " * (5 - pitch) }}entry.{{ "yzw"[:pitch - 1] }}), entry.x);
    # else
    let total = decode(entry{{ ".yx" if stage == "rest" }});
    # endif
    let at = address{{ operand.leaves | length - 1 }}(row(0u), bin);
    out_store(at, T_{{ op }}(out_load(at), total));
}
