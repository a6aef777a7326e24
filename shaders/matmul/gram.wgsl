// `a @ a.T` where `a` has few lines and very many steps: the Gram matrix of a tall table.
//
// The lines are dealt to `blocks` blocks of `each`. A thread multiplies one pair of blocks, and no pair is taken twice.
// `lanes` threads take turns at a pair's steps. A workgroup covers the whole output for one piece of K, so each element
// is read once. It waits in workgroup memory, while the next slice is on its way into registers.

# include "matmul/operands.wgsl"
# from "matmul/slices.wgsl" import per_vector, vector_type, packed, unpacked, add_outer_product with context

# set each, blocks, lanes, steps, threads = deal
# set vectors = each // per_vector
# set loads = lanes * steps * blocks * vectors
# set turns = -(-loads // threads)

var<storage, read> a: Vectors<T, {{ grain }}>;
// The same buffer, which every product binds.
var<storage, read> b: array<u32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const BLOCKS = {{ blocks }}u;
const PAIRS = BLOCKS * (BLOCKS + 1u) / 2u;
const LANES = {{ lanes }}u;
const DEPTH = {{ lanes * steps }}u;
// A step's lines fill this many vectors, and vector `slot` belongs to block `slot % BLOCKS`.
const SLOTS = {{ vectors }}u * BLOCKS;
// A plane holds one vector of every block, for every step. The spare ones keep the planes in different banks.
# set plane = lanes * steps * blocks + (blocks - lanes * steps * blocks) % 8
const PLANE = {{ plane }}u;

var<workgroup> slice: array<{{ vector_type }}, {{ vectors * [plane, threads] | max }}>;

// Loads the slice that starts at `k` into registers, or its steps before `limit`. Lines past the edge repeat others.
# macro fetch(k, limit)
# for turn in range(turns)
    {{ "if k%d < %s " % (turn, limit) if limit else "" }}{
        let start = starts.a + min({{ k }} + k{{ turn }}, params.depth - 1u) * u32(params.a_step);
        # for part in range(per_vector)
        # if part % grain == 0
        let loaded{{ part }} = a_load(start + min(first{{ turn }} + {{ part }}u, params.rows - {{ grain }}u) * u32(params.a_line));
        # endif
        next{{ turn }}_{{ part }} = loaded{{ part - part % grain }}[{{ part % grain }}];
        # endfor
    }
# endfor
# endmacro

fn run(group: u32, thread: u32) {
    let starts = starts_of(group / params.splits, group % params.splits);
    let piece = piece_of(group % params.splits, DEPTH);

    // What this thread brings in. Spare threads repeat the last load.
    # for turn in range(turns)
    let index{{ turn }} = min(thread + {{ turn * threads }}u, {{ loads - 1 }}u);
    let k{{ turn }} = index{{ turn }} {{ "% DEPTH" if along_k else "/ SLOTS" }};
    let slot{{ turn }} = index{{ turn }} {{ "/ DEPTH" if along_k else "% SLOTS" }};
    let first{{ turn }} = slot{{ turn }} * {{ per_vector }}u;
    # for part in range(per_vector)
    var next{{ turn }}_{{ part }} = T(0);
    # endfor
    # endfor

    let own = blocks_of(thread % PAIRS) + min(thread / PAIRS, LANES - 1u) * BLOCKS;
    # for i in range(each)
    # for j in range(each)
    var sum{{ i }}_{{ j }} = T(0);
    # endfor
    # endfor

    // The short slice comes first, as in tiled.wgsl.
    let short = min((piece.y - piece.x - 1u) % DEPTH + 1u, piece.y - piece.x);
    {{ fetch("piece.x", "short") }}
    for (var k = piece.x + short; k <= piece.y; k += DEPTH) {
        # for turn in range(turns)
        {{ "if thread < %du " % (loads % threads) if loop.last and loads % threads else "" }}{
            slice[slot{{ turn }} / BLOCKS * PLANE + k{{ turn }} * BLOCKS + slot{{ turn }} % BLOCKS] = {{ packed("next%d_" % turn) }};
        }
        # endfor
        workgroupBarrier();
        {{ fetch("k", "") }}
        # set at_once = steps if unrolled else 1
        for (var first = 0u; first < DEPTH; first += {{ at_once }}u * LANES) {
            # for step in range(at_once)
            {
                # for x, block in (("a", "own.x"), ("b", "own.y"))
                # for vector in range(vectors)
                let {{ x }}_vector{{ vector }} = slice[{{ vector }}u * PLANE + (first + {{ step }}u * LANES) * BLOCKS + {{ block }}];
                # endfor
                # endfor
                {{ add_outer_product(each, each) }}
            }
            # endfor
        }
        workgroupBarrier();
    }

    // The lanes' sums meet, one row of each pair at a time.
    # for i in range(each)
    # for vector in range(vectors)
    slice[{{ vector }}u * WORKGROUP_SIZE + thread] = {{ packed("sum%d_" % i, vector * per_vector) }};
    # endfor
    workgroupBarrier();
    for (var turn = 0u; turn < {{ -(-vectors // lanes) }}u; turn++) {
        store_total(starts.out, {{ i }}u, turn * WORKGROUP_SIZE + thread);
    }
    workgroupBarrier();
    # endfor
}

// Each block is paired with itself, and with those in the half circle after it.
fn blocks_of(pair: u32) -> vec2<u32> {
    # if blocks <= 8
    return vec2(pair, pair + pair / BLOCKS) % BLOCKS;
    # else
    // Blocks eight apart share their banks, which matters less if neighbouring threads have one block in common.
    let half = (BLOCKS + 1u) / 2u;
    let first = select(vec2(pair / half, pair % half), vec2(pair - BLOCKS * half, half), pair >= BLOCKS * half);
    return vec2(first.x, (first.x + first.y) % BLOCKS);
    # endif
}

// Adds up one vector of a pair's row `i` over the lanes, and stores it and its mirror image.
fn store_total(start: u32, i: u32, item: u32) {
    // Spare items lie past the last line.
    let vector = item / PAIRS;
    # for part in range(per_vector)
    var total{{ part }} = T(0);
    # endfor
    for (var lane = 0u; lane < LANES; lane++) {
        let sums = slice[min(vector, {{ vectors - 1 }}u) * WORKGROUP_SIZE + lane * PAIRS + item % PAIRS];
        # for part in range(per_vector)
        total{{ part }} = T_add(total{{ part }}, {{ unpacked("sums", part) }});
        # endfor
    }
    let blocks = blocks_of(item % PAIRS);
    let firsts = (vec2(i / {{ per_vector }}u, vector) * BLOCKS + blocks) * {{ per_vector }}u;
    let row = firsts.x + i % {{ per_vector }}u;
    # for part in range(per_vector)
    {
        let column = firsts.y + {{ part }}u;
        // A block that is paired with itself has both images.
        if (max(row, column) < params.rows) & ((blocks.x != blocks.y) | (row <= column)) {
            let place = start + row * u32(params.out_row) + column * u32(params.out_column);
            if params.mode != STORES {
                total{{ part }} = joined(out_load(place), total{{ part }});
            }
            out_store(place, total{{ part }});
            out_store(start + column * u32(params.out_row) + row * u32(params.out_column), total{{ part }});
        }
    }
    # endfor
}
