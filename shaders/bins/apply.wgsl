// Combines each element of a target, which the operand walks, with its entry in the table that tally.wgsl filled.

struct Params { bins: u32 }

# include "fused/operand.wgsl"
# include "bins/entries.wgsl"

var<storage, read> table: array<u32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let bin = group * WORKGROUP_SIZE + thread;
    if bin >= params.bins {
        return;
    }
    var touched = 0u;
    # for k in range(pitch)
    let word{{ k }} = table[{{ pitch }}u * bin + {{ k }}u];
    touched |= word{{ k }};
    # endfor
    # if stage == "digits"
    var sum = vec4(0u);
    # for k in range(pitch) | reverse
    sum = with_digits(sum, word{{ k }});
    # endfor
    # endif

    # if stage == "digits" and T.kind == "f"
    let scale = scale_for(bin, common_scale());
    touched |= scales[scales_start() + 2u + bin];
    let unbounded = T_select(T_select(T(nan), T(inf), word1 == 0u), T(-inf), word0 == 0u);
    let total = T_select(from_fixed(sum, scale), unbounded, scale == NOT_FINITE);
    # elif stage == "digits"
    let total = T_from_words(sum.xy);
    # else
    let total = decode({{ "vec2(word0, word1)" if pitch == 2 else "word0" }});
    # endif
    if touched != 0u {
        let at = address{{ operand.leaves | length - 1 }}(row(0u), bin);
        out_store(at, T_{{ op }}(out_load(at), total));
    }
}
