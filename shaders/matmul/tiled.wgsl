// Register-tiled matrix products, for any strides.
//
// A workgroup computes a tile of the output, and walks K in slices of `tile.depth`. Each slice of both operands waits
// in workgroup memory as 16-byte vectors, while the next is on its way into registers. An operand is loaded `grain`
// elements at a time. Unless those are adjacent lines, vector `slot` holds lines slot, slot + SLOTS, ...: so
// neighbouring threads read and write neighbouring elements of global memory, and a grain of 1 needs no alignment.

# include "matmul/operands.wgsl"

# set per_vector = 16 // T.itemsize
# set threads = tile.threads
// NVIDIA's compiler spends registers and moves on making a float64 of two words.
# set typed = T.name == "float64" and device.native_float64
# set vector_type = "vec2<f64>" if typed else "vec4<u32>"
# set swizzles = ["x", "y"] if typed else {4: ["x", "y", "z", "w"], 2: ["xy", "zw"], 1: ["xyzw"]}[per_vector]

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
    adjacent=grain > 1 and not along_k,
))
# endfor

struct Params { triangle: u32 }

const WHOLE = 0u;
const SYMMETRIC = 2u;

var<storage, read> a: Vectors<T, {{ a_grain }}>;
var<storage, read> b: Vectors<T, {{ b_grain }}>;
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
# macro stash()
# for side in sides
# set x = side.x
# for turn in range(side.turns)
    {{ "if thread + %du < %du " % (turn * threads, side.loads) if side.loads % threads else "" }}{
        # for step in range(side.steps)
        {{ x }}_slices[{{ x }}_row_of(half, {{ x }}_k{{ turn }}) + {{ step * tile.depth // side.steps }}u * {{ x }}_PITCH + {{ x }}_slot{{ turn }}] = {{ vector_type }}(
            # for part in range(per_vector)
            {{ "" if typed else "T_to_words" }}({{ x }}_next{{ turn }}_{{ step }}_{{ part }}),
            # endfor
        );
        # endfor
    }
# endfor
# endfor
# endmacro

# macro multiply(step)
# for side in sides
# set x = side.x
# for vector in range(side.each // per_vector)
    let {{ x }}_vector{{ vector }} = {{ x }}_slices[{{ x }}_row_of(half, {{ step }}) + {{ x }}_own + {{ vector * side.span }}u];
# endfor
# endfor
# for side in sides
# for line in range(side.each)
    let {{ side.x }}{{ line }} = {{ "" if typed else "T_from_words" }}({{ side.x }}_vector{{ line // per_vector }}.{{ swizzles[line % per_vector] }});
# endfor
# endfor
# for i in range(tile.rows_each)
# for j in range(tile.columns_each)
    sum{{ i }}_{{ j }} = T_fma(a{{ i }}, b{{ j }}, sum{{ i }}_{{ j }});
# endfor
# endfor
# endmacro

fn run(group: u32, thread: u32) {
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
    var half = 0u;
    {{ stash() }}
    for (var k = piece.x + short; k <= piece.y; k += DEPTH) {
        workgroupBarrier();
        {{ fetch("k", "") }}
        # set at_once = tile.depth if unrolled else 1
        for (var step = 0u; step < DEPTH; step += {{ at_once }}u) {
            # for step in range(at_once)
            {
                {{ multiply("step + %du" % step) }}
            }
            # endfor
        }
        half = DEPTH - half;
        {{ stash() }}
    }

    # include "matmul/tile_stores.wgsl"
}
