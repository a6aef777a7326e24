// Stores an expression that has transposed operands. A workgroup reads a square tile of each down its columns,
// which are contiguous there, and then computes and writes along the rows.

struct Params { rows: u32, columns: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;
const SIDE = {{ side }}u;
const LINES = WORKGROUP_SIZE / SIDE;

// The spare column keeps a line's elements in different banks. Tiles hold words, because NVIDIA's driver reads
// an array of bool in workgroup memory wrongly.
# for k in tiled
var<workgroup> tile{{ k }}: array<array<{{ words_type(operand.leaves[k].dtype.itemsize) }}, SIDE + 1u>, SIDE>;
# endfor

fn run(group: u32, thread: u32) {
    let tiles_across = (params.columns + SIDE - 1u) / SIDE;
    let top = group / tiles_across * SIDE;
    let left = group % tiles_across * SIDE;
    let lane = thread % SIDE;

    let source = row(min(top + lane, params.rows - 1u));
    # for turn in range(side * side // 256)
    {
        let line = thread / SIDE + {{ turn }}u * LINES;
        # for k in tiled
        # set leaf = operand.leaves[k]
        let place{{ k }} = address{{ k }}(source, min(left + line, params.columns - 1u));
        tile{{ k }}[line][lane] = {{ leaf.dtype.name }}_to_words(input{{ leaf.buffer }}_load(place{{ k }}));
        # endfor
    }
    # endfor
    workgroupBarrier();

    let column = left + lane;
    for (var turn = 0u; turn < SIDE / LINES; turn++) {
        let line = thread / SIDE + turn * LINES;
        if top + line < params.rows && column < params.columns {
            let start = row(top + line);
            let value = evaluate(
                # for leaf in operand.inputs
                # if loop.index0 in tiled
                {{ leaf.dtype.name }}_from_words(tile{{ loop.index0 }}[lane][line]),
                # else
                {{ "bitcast<i32>" if leaf.buffer is none else "input%d_load" % leaf.buffer }}(address{{ loop.index0 }}(start, column)),
                # endif
                # endfor
            );
            out_store(address{{ operand.leaves | length - 1 }}(start, column), value);
        }
    }
}
