// Distances between the rows of `a` and of `b`. A workgroup takes a square tile of pairs, and a thread `each` by `each`.
//
// "matrix" stores them all, and "condensed" those above the diagonal, row after row. "minima" takes `span` tiles side by
// side, and stores only each row's least.

struct Params {
    rows: u32, columns: u32, depth: u32,
    // The coordinates that this launch adds to what earlier ones stored.
    start: u32, stop: u32,
    span: u32, groups_across: u32, first_group: u32,
    a_offset: u32, b_offset: u32, weights_offset: u32,
    exponent: T,
}

var<storage, read> a: Elements<T>;
var<storage, read> b: Elements<T>;
var<storage, read> weights: Elements<T>;
var<storage, read_write> out: Elements<T>;

# include "distance/term.wgsl"

const WORKGROUP_SIZE = 256u;
const TILE = {{ 16 * each }}u;
const DEPTH = 8u;
// The spare elements keep writes at successive coordinates in different banks.
const PITCH = TILE + 4u;

// DEPTH coordinates of the tile's rows, and then of its columns.
var<workgroup> slices: array<T, 2u * DEPTH * PITCH>;

// Few branches: SwiftShader's time to compile a loop doubles with each one in it.
fn is_stored(row: u32, column: u32) -> bool {
    return (column < params.columns) & (row < {{ "column" if layout == "condensed" else "params.rows" }});
}

fn place_of(row: u32, column: u32) -> u32 {
    return row * params.columns + column{{ " - (row + 1u) * (row + 2u) / 2u" if layout == "condensed" else "" }};
}

fn earlier(row: u32, column: u32) -> T {
    # if continues
    let is_ours = is_stored(row, column);
    return T_select(T(0), out_load(select(0u, place_of(row, column), is_ours)), is_ours);
    # else
    return T(0);
    # endif
}

fn store(row: u32, column: u32, distance: T) {
    if is_stored(row, column) {
        out_store(place_of(row, column), distance);
    }
}

fn run(group: u32, thread: u32) {
    let first_row = (params.first_group + group) / params.groups_across * TILE;
    let block = (params.first_group + group) % params.groups_across;
    let down = thread / 16u;
    let across = thread % 16u;
    # if layout == "minima"
    # for i in range(each)
    var least{{ i }} = T(inf);
    # endfor
    # endif
    // A tile wholly below the diagonal is skipped by the loop's bounds, which keeps the barriers in uniform control flow.
    let start = {{ "max(block * TILE, first_row)" if layout == "condensed" else "block * params.span * TILE" }};
    for (var first_column = start; first_column < min((block + 1u) * params.span * TILE, params.columns); first_column += TILE) {
        # for i in range(each)
        # for j in range(each)
        var sum{{ i }}_{{ j }} = earlier(first_row + down + {{ 16 * i }}u, first_column + across + {{ 16 * j }}u);
        # endfor
        # endfor
        for (var base = params.start; base < params.stop; base += DEPTH) {
            let own = thread % DEPTH;
            # for turn in range((each + 1) // 2)
            let line{{ turn }} = thread / DEPTH + {{ 32 * turn }}u;
            // Lines past the end repeat the last, which leaves a minimum as it is.
            if (base + own < params.stop) & (line{{ turn }} < TILE) {
                let row = min(first_row + line{{ turn }}, params.rows - 1u);
                let column = min(first_column + line{{ turn }}, params.columns - 1u);
                slices[own * PITCH + line{{ turn }}] = a_load(params.a_offset + row * params.depth + base + own);
                slices[(DEPTH + own) * PITCH + line{{ turn }}] = b_load(params.b_offset + column * params.depth + base + own);
            }
            # endfor
            workgroupBarrier();
            for (var k = 0u; k < min(DEPTH, params.stop - base); k++) {
                let weight = weight_at(base + k);
                # for i in range(each)
                let a{{ i }} = slices[k * PITCH + down + {{ 16 * i }}u];
                let b{{ i }} = slices[(DEPTH + k) * PITCH + across + {{ 16 * i }}u];
                # endfor
                # for i in range(each)
                # for j in range(each)
                sum{{ i }}_{{ j }} = accumulated(sum{{ i }}_{{ j }}, a{{ i }}, b{{ j }}, weight);
                # endfor
                # endfor
            }
            workgroupBarrier();
        }
        # for i in range(each)
        # for j in range(each)
        # if layout == "minima"
        least{{ i }} = lesser(least{{ i }}, sum{{ i }}_{{ j }});
        # else
        store(first_row + down + {{ 16 * i }}u, first_column + across + {{ 16 * j }}u, sum{{ i }}_{{ j }});
        # endif
        # endfor
        # endfor
    }

    # if layout == "minima"
    # for i in range(each)
    slices[across * PITCH + down + {{ 16 * i }}u] = least{{ i }};
    # endfor
    workgroupBarrier();
    if thread < TILE && first_row + thread < params.rows {
        var least = slices[thread];
        # for other in range(1, 16)
        least = lesser(least, slices[{{ other }}u * PITCH + thread]);
        # endfor
        out_store((first_row + thread) * params.groups_across + block, least);
    }
    # endif
}
