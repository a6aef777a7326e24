// Finds the greatest and least scale of a fused operand's floats, for fixed.wgsl.
//
// It also looks at the target. On a common scale, a sum of zero cannot be told from no terms at all, and that shows in
// an element that is -0. So such an element rules the common scale out.

struct Params { count: u32, span: u32, place: u32, is_target: bool }

# include "fused/operand.wgsl"
# include "bins/scale.wgsl"

var<storage, read_write> table: array<atomic<u32>>;

const WORKGROUP_SIZE = 256u;

var<workgroup> found: array<atomic<u32>, 2>;

fn run(group: u32, thread: u32) {
    if thread < 2u {
        atomicStore(&found[thread], 0u);
    }
    workgroupBarrier();
    let start = row(0u);
    var own = vec2(0u);
    for (var tile = group * params.span; tile < (group + 1u) * params.span; tile++) {
        let four = four_apart(start, tile * 4u * WORKGROUP_SIZE + thread, WORKGROUP_SIZE, params.count - 1u);
        # for k in range(4)
        let scale{{ k }} = scale_of(four[{{ k }}]);
        let of_term{{ k }} = select(vec2(scale{{ k }}, ~scale{{ k }}), vec2(0u), T_iszero(four[{{ k }}]));
        own = max(own, select(of_term{{ k }}, vec2(NOT_FINITE * u32(scale{{ k }} == 0u), 0u), params.is_target));
        # endfor
    }
    atomicMax(&found[0], own.x);
    atomicMax(&found[1], own.y);
    workgroupBarrier();
    if thread < 2u {
        atomicMax(&table[params.place + thread], atomicLoad(&found[thread]));
    }
}
