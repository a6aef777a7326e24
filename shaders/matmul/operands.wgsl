// What the kernels for matrix products share: `Product` in kernels/products/plans.py, and how a result is written.
//
// A line is a row of `a` or a column of `b`, and a step goes along K.

struct Params {
    depth: u32,
    mode: u32,
    a_offset: u32, b_offset: u32, out_offset: u32,
    // K is split in pieces, whose products lie `split_stride` apart in the output.
    splits: u32, split_stride: u32,
    rows: u32, columns: u32,
    a_line: i32, a_step: i32,
    b_line: i32, b_step: i32,
    out_row: i32, out_column: i32,
    # for axis in range(batch_rank)
    batch{{ axis }}: u32, a_batch{{ axis }}: i32, b_batch{{ axis }}: i32, out_batch{{ axis }}: i32,
    # endfor
}

const STORES = 0u;
const SUBTRACTS = 2u;

struct Starts { a: u32, b: u32, out: u32 }

fn starts_of(matrix: u32, split: u32) -> Starts {
    var starts = Starts(params.a_offset, params.b_offset, params.out_offset + split * params.split_stride);
    var rest = matrix;
    # for axis in range(batch_rank) | reverse
    # for x in ("a", "b", "out")
    starts.{{ x }} += rest{{ " %% params.batch%d" % axis if axis else "" }} * u32(params.{{ x }}_batch{{ axis }});
    # endfor
    rest /= params.batch{{ axis }};
    # endfor
    return starts;
}

// Where a piece of K begins and ends. All but the last are whole multiples of `unit`, and the last may be empty.
fn piece_of(split: u32, unit: u32) -> vec2<u32> {
    let length = ((params.depth + params.splits - 1u) / params.splits + unit - 1u) / unit * unit;
    return min(vec2(split, split + 1u) * length, vec2(params.depth));
}

// For the modes that add to the output, or subtract from it.
fn joined(old: T, product: T) -> T {
    # if T.kind in "iu"
    return T_add(old, product);
    # else
    let sign = R_select(R(1), R(-1), params.mode == SUBTRACTS);
    return {{ "T(R_fma(sign, product.re, old.re), R_fma(sign, product.im, old.im))" if T.kind == "c" else "T_fma(sign, product, old)" }};
    # endif
}
