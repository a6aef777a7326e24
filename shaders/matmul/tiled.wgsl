// Register-tiled matrix products, for any strides.
//
// A workgroup computes a tile of the output, and walks K in steps of `tile.depth`. Each step's slices of both
// operands wait in workgroup memory as 16-byte vectors, while the next step's are on their way into registers.
// Vector `slot` of a slice holds lines slot, slot + SLOTS, ...: so neighbouring threads read and write neighbouring
// elements of global memory, and no alignment is needed.

# set per_vector = 16 // T.itemsize
# set threads = tile.threads_down * tile.threads_across
# set sides = (("a", "rows", tile.threads_down, tile.rows_each, a_along_k), ("b", "columns", tile.threads_across, tile.columns_each, b_along_k))
# set swizzles = {4: ["x", "y", "z", "w"], 2: ["xy", "zw"], 1: ["xyzw"]}[per_vector]

struct Params {
    rows: u32,
    columns: u32,
    depth: u32,
    // K is split in pieces of this length, whose products lie `split_stride` apart in the output.
    chunk: u32,
    splits: u32,
    split_stride: u32,
    a_line: i32, a_step: i32,
    b_line: i32, b_step: i32,
    out_row: i32, out_column: i32,
    # for axis in range(batch_rank)
    batch{{ axis }}: u32, a_batch{{ axis }}: i32, b_batch{{ axis }}: i32, out_batch{{ axis }}: i32,
    # endfor
    a_offset: u32, b_offset: u32, out_offset: u32,
}

var<storage, read> a: Elements<T>;
var<storage, read> b: Elements<T>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const DEPTH = {{ tile.depth }}u;
// Tiles are taken in bands of this many rows, so that those in flight share their operands in the cache.
const BAND = 8u;

# for x, _, span, each, along_k in sides
const {{ x }}_SLOTS = {{ span * each // per_vector }}u;
// The spare vector keeps writes at successive K in different banks.
const {{ x }}_PITCH = {{ x }}_SLOTS + {{ 1 if along_k else 0 }}u;
var<workgroup> {{ x }}_slices: array<vec4<u32>, 2u * DEPTH * {{ x }}_PITCH>;
# endfor

# macro fetch(k)
# for x, _, span, each, _ in sides
# for turn in range(-(-span * each // per_vector * tile.depth // threads))
    {{ x }}_next{{ turn }} = vec4(0u);
    if {{ k }} + {{ x }}_k{{ turn }} < end {
        let shift = ({{ k }} + {{ x }}_k{{ turn }}) * u32(params.{{ x }}_step);
        {{ x }}_next{{ turn }} = vec4<u32>(
            # for part in range(per_vector)
            T_to_words({{ x }}_load({{ x }}_line{{ turn }}_{{ part }} + shift)),
            # endfor
        );
    }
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

    var rest = group / (tiles_down * tiles_across);
    let split = rest % params.splits;
    rest /= params.splits;
    var a_start = params.a_offset;
    var b_start = params.b_offset;
    var out_start = params.out_offset + split * params.split_stride;
    # for axis in range(batch_rank) | reverse
    # for x in ("a", "b", "out")
    {{ x }}_start += rest % params.batch{{ axis }} * u32(params.{{ x }}_batch{{ axis }});
    # endfor
    rest /= params.batch{{ axis }};
    # endfor
    let begin = split * params.chunk;
    let end = min(begin + params.chunk, params.depth);

    // The vectors that this thread brings in. Lines past the edge repeat the last one, and are never stored.
    # for x, extent, span, each, along_k in sides
    # set vectors = span * each // per_vector * tile.depth
    # for turn in range(-(-vectors // threads))
    # set index = "((thread + %du) %% %du)" % (turn * threads, vectors) if vectors % threads else "(thread + %du)" % (turn * threads)
    let {{ x }}_k{{ turn }} = {{ index }} {{ "% DEPTH" if along_k else "/ %s_SLOTS" % x }};
    let {{ x }}_slot{{ turn }} = {{ index }} {{ "/ DEPTH" if along_k else "%% %s_SLOTS" % x }};
    # for part in range(per_vector)
    let {{ x }}_line{{ turn }}_{{ part }} = {{ x }}_start
        + min({{ x }}_first + {{ x }}_slot{{ turn }} + {{ part }}u * {{ x }}_SLOTS, params.{{ extent }} - 1u) * u32(params.{{ x }}_line);
    # endfor
    var {{ x }}_next{{ turn }} = vec4(0u);
    # endfor
    # endfor

    // 32 neighbouring threads cover a compact block, which makes their reads of the slices few.
    # set block = [tile.threads_across, 8] | min
    let b_own = thread % {{ block }}u + thread / {{ block * tile.threads_down }}u * {{ block }}u;
    let a_own = thread / {{ block }}u % {{ tile.threads_down }}u;

    # for i in range(tile.rows_each)
    # for j in range(tile.columns_each)
    var sum{{ i }}_{{ j }} = T(0);
    # endfor
    # endfor

    {{ fetch("begin") }}
    var side = 0u;
    for (var k = begin; k < end; k += DEPTH) {
        # for x, _, span, each, _ in sides
        # set vectors = span * each // per_vector * tile.depth
        # for turn in range(-(-vectors // threads))
        if thread + {{ turn * threads }}u < {{ vectors }}u {
            {{ x }}_slices[(side + {{ x }}_k{{ turn }}) * {{ x }}_PITCH + {{ x }}_slot{{ turn }}] = {{ x }}_next{{ turn }};
        }
        # endfor
        # endfor
        workgroupBarrier();
        {{ fetch("(k + DEPTH)") }}

        # if unrolled
        # set steps = range(tile.depth)
        {
        # else
        # set steps = [0]
        for (var step = 0u; step < DEPTH; step++) {
        # endif
            # for step in steps
            {
                # for x, _, span, each, _ in sides
                # for vector in range(each // per_vector)
                let {{ x }}_vector{{ vector }} = {{ x }}_slices[(side + {{ "%du" % step if unrolled else "step" }}) * {{ x }}_PITCH + {{ x }}_own + {{ vector * span }}u];
                # for swizzle in swizzles
                let {{ x }}{{ vector * per_vector + loop.index0 }} = T_from_words({{ x }}_vector{{ vector }}.{{ swizzle }});
                # endfor
                # endfor
                # endfor
                # for i in range(tile.rows_each)
                # for j in range(tile.columns_each)
                sum{{ i }}_{{ j }} = T_fma(a{{ i }}, b{{ j }}, sum{{ i }}_{{ j }});
                # endfor
                # endfor
            }
            # endfor
        }
        side = DEPTH - side;
    }

    # for i in range(tile.rows_each)
    {
        let row = a_first + a_own + {{ i // per_vector * tile.threads_down }}u + {{ i % per_vector }}u * a_SLOTS;
        # for j in range(tile.columns_each)
        store(out_start, row, b_first + b_own + {{ j // per_vector * tile.threads_across }}u + {{ j % per_vector }}u * b_SLOTS, sum{{ i }}_{{ j }});
        # endfor
    }
    # endfor
}

fn store(start: u32, row: u32, column: u32, product: T) {
    if row < params.rows && column < params.columns {
        let place = start + row * u32(params.out_row) + column * u32(params.out_column);
        out_store(place, {{ "T_subtract(out_load(place), product)" if subtracts else "product" }});
    }
}
