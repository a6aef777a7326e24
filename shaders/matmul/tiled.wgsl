// Register-tiled matrix products, for any strides.
//
// A workgroup computes a tile of the output, and walks K in slices of `tile.depth`. Each slice of both operands waits
// in workgroup memory as 16-byte vectors, while the next is on its way into registers. An operand is loaded `grain`
// elements at a time. Unless those are adjacent lines, vector `slot` holds lines slot, slot + SLOTS, ...: so
// neighbouring threads read and write neighbouring elements of global memory, and a grain of 1 needs no alignment.

# include "matmul/operands.wgsl"
# from "matmul/slices.wgsl" import add_outer_product, packed, per_vector, typed, vector_type with context

# set threads = tile.threads
// A core holds one such workgroup of float64. Each step is multiplied one step late, which leaves work for after a barrier.
# set lags = paired and typed
// A tall block is quicker a column at a time.
# set by_columns = T.kind == "f" and tile.rows_each >= 2 * tile.columns_each

// One load covers `steps` of K for a vector's lines. A slice takes `loads`, which the threads make in `turns`.
# set sides = []
# for x, extent, span, each, along_k, grain in (
    ("a", "rows", tile.threads_down, tile.rows_each, a_along_k, a_grain),
    ("b", "columns", tile.threads_across, tile.columns_each, b_along_k, b_grain),
)
# set steps = grain if along_k else 1
# set loads = span * each // per_vector * tile.depth // steps
# set _ = sides.append(dict(
    x=x, extent=extent, span=span, each=each, along_k=along_k, steps=steps, loads=loads, turns=-(-loads // threads),
    grain=grain, adjacent=grain > 1 and not along_k,
))
# endfor

struct Params { triangle: u32, first_group: u32 }

const WHOLE = 0u;
const SYMMETRIC = 2u;

# for side in sides
# if typed
var<storage, read> {{ side.x }}: array<{{ "f64" if side.grain == 1 else "vec2<f64>" }}>;

fn {{ side.x }}_load(index: u32) -> array<T, {{ side.grain }}> {
    let loaded = {{ side.x }}[index / {{ side.grain }}u];
    return array<T, {{ side.grain }}>({{ "loaded" if side.grain == 1 else "loaded.x, loaded.y" }});
}
# else
var<storage, read> {{ side.x }}: Vectors<T, {{ side.grain }}>;
# endif
# endfor
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const DEPTH = {{ tile.depth }}u;
// Tiles are taken in bands of this many rows, so that those in flight share their operands in the cache.
const BAND = 8u;

# for side in sides
# set x = side.x
const {{ x }}_SLOTS = {{ side.span * side.each // per_vector }}u;
// The spare vectors keep writes at successive K in different banks.
const {{ x }}_PITCH = {{ x }}_SLOTS + {{ (2 if tile.depth // side.steps < 8 else 1) if side.along_k else 0 }}u;
var<workgroup> {{ x }}_slices: array<{{ vector_type }}, 2u * DEPTH * {{ x }}_PITCH>;

// The tile's line in one part of a vector.
fn {{ x }}_line_of(slot: u32, part: u32) -> u32 {
    return {{ "slot * %du + part" % per_vector if side.adjacent else "slot + part * %s_SLOTS" % x }};
}

// That line in the operand, for a tile that starts at `first`. Lines past the edge repeat the last ones.
fn {{ x }}_kept_line(first: u32, slot: u32, part: u32) -> u32 {
    # if side.adjacent
    return min(first + {{ x }}_line_of(slot, 0u), params.{{ side.extent }} - {{ per_vector }}u) + part;
    # else
    return min(first + {{ x }}_line_of(slot, part), params.{{ side.extent }} - 1u);
    # endif
}

// Where a step of the slice at `half` starts. The steps that one thread loads together are kept apart.
fn {{ x }}_row_of(half: u32, step: u32) -> u32 {
    return (half + step / {{ side.steps }}u + step % {{ side.steps }}u * {{ tile.depth // side.steps }}u) * {{ x }}_PITCH;
}
# endfor

// Loads the slice that starts at `k` into registers, or its steps before `limit`.
# macro fetch(k, limit)
# for side in sides
# set x = side.x
# for turn in range(side.turns)
    {{ "if %s_k%d < %s " % (x, turn, limit) if limit else "" }}{
        let shift = min({{ k }} + {{ x }}_k{{ turn }}, params.depth - {{ side.steps }}u) * u32(params.{{ x }}_step);
        # for part in range(per_vector)
        # if not (side.adjacent and part)
        let loaded{{ part }} = {{ x }}_load({{ x }}_line{{ turn }}_{{ part }} + shift);
        # endif
        # for step in range(side.steps)
        {{ x }}_next{{ turn }}_{{ step }}_{{ part }} = {{ "loaded0[%d]" % part if side.adjacent else "loaded%d[%d]" % (part, step) }};
        # endfor
        # endfor
    }
# endfor
# endfor
# endmacro

// Moves those registers to the slice at `half`.
# macro stash(half)
# for side in sides
# set x = side.x
# for turn in range(side.turns)
    {{ "if thread + %du < %du " % (turn * threads, side.loads) if side.loads % threads and loop.last else "" }}{
        # for step in range(side.steps)
        {{ x }}_slices[{{ x }}_row_of({{ half }}, {{ x }}_k{{ turn }}) + {{ step * tile.depth // side.steps }}u * {{ x }}_PITCH + {{ x }}_slot{{ turn }}] =
            {{ packed("%s_next%d_%d_" % (x, turn, step)) }};
        # endfor
    }
# endfor
# endfor
# endmacro

// Takes one step of the slice at `half`. If the product `lags`, it holds these vectors and multiplies the last.
# macro multiply(half, step)
{
    # for side in (sides | reverse if by_columns else sides)
    # set x = side.x
    # for vector in range(side.each // per_vector)
    let {{ x }}_vector{{ vector }} = {{ x }}_slices[{{ x }}_row_of({{ half }}, {{ step }}) + {{ x }}_own + {{ vector * side.span }}u];
    # endfor
    # endfor
    {{ add_outer_product(tile.rows_each, tile.columns_each, "held" if lags else "vector", by_columns) }}
    # for side in sides if lags
    # for vector in range(side.each // per_vector)
    {{ side.x }}_held{{ vector }} = {{ side.x }}_vector{{ vector }};
    # endfor
    # endfor
}
# endmacro

# macro multiply_slice(half, at_once)
for (var step = 0u; step < DEPTH; step += {{ at_once }}u) {
    # for step in range(at_once)
    {{ multiply(half, "step + %du" % step) }}
    # endfor
}
# endmacro

fn run(launched: u32, thread: u32) {
    let group = params.first_group + launched;
    let tiles_down = (params.rows + {{ tile.rows - 1 }}u) / {{ tile.rows }}u;
    let tiles_across = (params.columns + {{ tile.columns - 1 }}u) / {{ tile.columns }}u;
    let place = group % (tiles_down * tiles_across);
    let band = place / (BAND * tiles_across) * BAND;
    let band_height = min(BAND, tiles_down - band);
    let within = place - band * tiles_across;
    let a_first = (band + within % band_height) * {{ tile.rows }}u;
    let b_first = within / band_height * {{ tile.columns }}u;
    if params.triangle == WHOLE || a_first < b_first + {{ tile.columns }}u {
        let rest = group / (tiles_down * tiles_across);
        let split = rest % params.splits;
        take_tile(thread, a_first, b_first, starts_of(rest / params.splits, split), piece_of(split, DEPTH));
    }
}

fn take_tile(thread: u32, a_first: u32, b_first: u32, starts: Starts, piece: vec2<u32>) {
    // What this thread brings in.
    # for side in sides
    # set x = side.x
    # for turn in range(side.turns)
    # set index = "((thread + %du) %% %du)" % (turn * threads, side.loads) if side.loads % threads else "(thread + %du)" % (turn * threads)
    # set across = tile.depth // side.steps
    let {{ x }}_k{{ turn }} = {{ index }} {{ "%% %du * %du" % (across, side.steps) if side.along_k else "/ %s_SLOTS" % x }};
    let {{ x }}_slot{{ turn }} = {{ index }} {{ "/ %du" % across if side.along_k else "%% %s_SLOTS" % x }};
    # for part in range(per_vector)
    let {{ x }}_line{{ turn }}_{{ part }} = starts.{{ x }} + u32(params.{{ x }}_line) * {{ x }}_kept_line({{ x }}_first, {{ x }}_slot{{ turn }}, {{ part }}u);
    # for step in range(side.steps)
    var {{ x }}_next{{ turn }}_{{ step }}_{{ part }} = T(0);
    # endfor
    # endfor
    # endfor
    # endfor

    // 32 neighbouring threads cover a compact block, and four a square, which makes their reads of the slices few.
    # set block = [tile.threads_across, 8] | min
    let b_own = thread / 2u % {{ block }}u + thread / {{ block * tile.threads_down }}u * {{ block }}u;
    let a_own = thread % 2u + thread / {{ 2 * block }}u % {{ tile.threads_down // 2 }}u * 2u;

    # for i in range(tile.rows_each)
    # for j in range(tile.columns_each)
    var sum{{ i }}_{{ j }} = T(0);
    # endfor
    # endfor

    // The short slice comes first, and one slice too many is fetched. So the loop has no condition in it, for which
    // NVIDIA's compiler would keep a second copy of the registers.
    let short = min((piece.y - piece.x - 1u) % DEPTH + 1u, piece.y - piece.x);
    {{ fetch("piece.x", "short") }}
    {{ stash("0u") }}
    # for side in sides if lags
    # for vector in range(side.each // per_vector)
    var {{ side.x }}_held{{ vector }} = {{ vector_type }}();
    # endfor
    # endfor
    # if paired
    // Two slices to a round make every address in workgroup memory a constant.
    var k = piece.x + short;
    while k + DEPTH <= piece.y {
        # for half in (0, tile.depth)
        workgroupBarrier();
        {{ fetch("k", "") }}
        {{ multiply_slice("%du" % half, tile.depth) }}
        {{ stash("%du" % (tile.depth - half)) }}
        k += DEPTH;
        # endfor
    }
    if k <= piece.y {
        workgroupBarrier();
        {{ multiply_slice("0u", 1) }}
    }
    # else
    var half = 0u;
    for (var k = piece.x + short; k <= piece.y; k += DEPTH) {
        workgroupBarrier();
        {{ fetch("k", "") }}
        {{ multiply_slice("half", tile.depth if unrolled else 1) }}
        half = DEPTH - half;
        {{ stash("half") }}
    }
    # endif
    # if lags
    {{ add_outer_product(tile.rows_each, tile.columns_each, "held", by_columns) }}
    # endif

    # include "matmul/tile_stores.wgsl"
}
