// Combines each element of a target, which the operand walks, with its entry in the table that tally.wgsl filled.
// A target that `is_new` gets the entry alone, and may have a wider dtype than the terms.

struct Params { bins: u32 }

# include "fused/operand.wgsl"
# include "bins/entries.wgsl"

var<storage, read> table: array<u32>;
var<storage, read_write> out: Elements<O>;

const WORKGROUP_SIZE = 256u;

# if stage == "digits" and T.kind == "f"
fn from_fixed(sum: vec4<u32>, scale: u32) -> O {
    let negative = sum.w >= 0x80000000u;
    let magnitude = bits128_negate_if(sum, negative);
    let dropped = 64u - bits64_leading_zeros(magnitude.zw);
    let leading = O_from_uint64(uint64_from_words(bits128_shift_sticky(magnitude, dropped).xy));
    return O_ldexp(O_flip_sign(leading, negative), i32(scale + dropped) - {{ finfo(T).maxexp - 2 + 24 * (pitch - 1) }});
}
# endif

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
    let unbounded = O_select(O_select(O(nan), O(inf), word1 == 0u), O(-inf), word0 == 0u);
    let total = O_select(from_fixed(sum, scale), unbounded, scale == NOT_FINITE);
    # elif stage == "digits"
    let total = T_from_words(sum.xy);
    # else
    let total = decode({{ "vec2(word0, word1)" if pitch == 2 else "word0" }});
    # endif
    let at = address{{ operand.leaves | length - 1 }}(row(0u), bin);
    # if is_new
    out_store(at, total);
    # else
    if touched != 0u {
        out_store(at, O_{{ op }}(out_load(at), total));
    }
    # endif
}
