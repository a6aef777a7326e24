// Matrix products with too little reuse to be worth tiling: those with a vector, a thin operand, or tiny matrices.
//
// An item is `each` neighbouring entries in one row of the output. Its sums are shared among a power of two of lanes,
// which read straight from the operands, and meet in a tree.

# include "matmul/operands.wgsl"

struct Params {
    items: u32,
    lanes: u32,
    // Whether neighbouring threads take neighbouring steps along K, or else neighbouring items.
    along_k: bool,
    # if scaled
    // Each entry of `a` is first multiplied by this, and rounded.
    scale: T,
    # endif
}

var<storage, read> a: Elements<S>;
var<storage, read> b: Elements<S>;
var<storage, read_write> out: Elements<S>;

const WORKGROUP_SIZE = {{ threads }}u;

var<workgroup> partials: array<T, {{ each }}u * WORKGROUP_SIZE>;

// The operands have dtype S, and the sums T: the same, or a whole word. Sums of bools lose terms on NVIDIA's driver.
fn widened(x: S) -> T { return {{ "x" if S == T else "T_from_S(x)" }}; }
fn narrowed(x: T) -> S { return {{ "x" if S == T else "S_from_T(x)" }}; }

# set chains = [turns // each, 1] | max

// Loads for `count` steps before it uses the first.
# macro multiply(count, guarded)
    # for turn in range(count)
    var a{{ turn }} = T(0);
    # for j in range(each)
    var b{{ turn }}_{{ j }} = T(0);
    # endfor
    let k{{ turn }} = k + lane + {{ turn }}u * lanes;
    {{ "if k%d < piece.y " % turn if guarded else "" }}{
        a{{ turn }} = widened(a_load(a_start + k{{ turn }} * u32(params.a_step)));
        # for j in range(each)
        b{{ turn }}_{{ j }} = widened(b_load(b_start{{ j }} + k{{ turn }} * u32(params.b_step)));
        # endfor
    }
    # endfor
    # for turn in range(count)
    # if scaled
    a{{ turn }} = T_select(T(0), T_multiply(a{{ turn }}, params.scale), {{ "k%d < piece.y" % turn if guarded else "true" }});
    # endif
    # for j in range(each)
    sum{{ turn % chains }}_{{ j }} = T_fma(a{{ turn }}, b{{ turn }}_{{ j }}, sum{{ turn % chains }}_{{ j }});
    # endfor
    # endfor
# endmacro

fn run(group: u32, thread: u32) {
    let lanes = params.lanes;
    let slots = WORKGROUP_SIZE >> firstTrailingBit(lanes);
    let lane = select(thread >> firstTrailingBit(slots), thread & (lanes - 1u), params.along_k);
    let slot = select(thread & (slots - 1u), thread >> firstTrailingBit(lanes), params.along_k);
    var split = 0u;
    var own_group = group;
    var piece = vec2(0u, params.depth);
    if params.splits > 1u {
        split = group / (params.groups / params.splits);
        own_group = group % (params.groups / params.splits);
        piece = piece_of(split, lanes);
    }
    let item = own_group * slots + slot;

    var row = min(item, params.items - 1u);
    var first_column = 0u;
    var matrix = 0u;
    if params.items > params.rows {
        # if each > 1
        let blocks = (params.columns + {{ each - 1 }}u) / {{ each }}u;
        // Items that share a row along K are neighbours, so that it is read from memory once.
        let apart = select(params.rows, 1u, params.along_k);
        first_column = row / apart % blocks * {{ each }}u;
        row = row / (apart * blocks) * apart + row % apart;
        # endif
        matrix = row / params.rows;
        row %= params.rows;
    }
    let starts = starts_of(matrix, split);
    let a_start = starts.a + row * u32(params.a_line);
    # for j in range(each)
    let b_start{{ j }} = starts.b + min(first_column + {{ j }}u, params.columns - 1u) * u32(params.b_line);
    # for chain in range(chains)
    var sum{{ chain }}_{{ j }} = T(0);
    # endfor
    # endfor

    var k = piece.x;
    # if turns > 1
    for (; k + {{ turns }}u * lanes <= piece.y; k += {{ turns }}u * lanes) {
        {{ multiply(turns, false) }}
    }
    # endif
    for (; k < piece.y; k += {{ (turns + 1) // 2 }}u * lanes) {
        {{ multiply((turns + 1) // 2, true) }}
    }
    # for j in range(each)
    # for chain in range(1, chains) | reverse
    sum{{ (chain - 1) // 2 }}_{{ j }} = T_add(sum{{ (chain - 1) // 2 }}_{{ j }}, sum{{ chain }}_{{ j }});
    # endfor
    # endfor

    // The lanes that write in one round are never read from in the round before.
    let apart = select(slots, 1u, params.along_k);
    for (var span = lanes / 2u; span > 0u; span /= 2u) {
        if lane - span < span {
            # for j in range(each)
            partials[{{ j }}u * WORKGROUP_SIZE + thread] = sum0_{{ j }};
            # endfor
        }
        workgroupBarrier();
        if lane < span {
            # for j in range(each)
            sum0_{{ j }} = T_add(sum0_{{ j }}, partials[{{ j }}u * WORKGROUP_SIZE + thread + span * apart]);
            # endfor
        }
    }

    if lane == 0u && item < params.items {
        # for j in range(each)
        if first_column + {{ j }}u < params.columns {
            let place = starts.out + row * u32(params.out_row) + (first_column + {{ j }}u) * u32(params.out_column);
            if params.mode != STORES {
                sum0_{{ j }} = joined(widened(out_load(place)), sum0_{{ j }});
            }
            out_store(place, narrowed(sum0_{{ j }}));
        }
        # endfor
    }
}
