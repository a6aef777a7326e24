// Merge-path partition of a compressed-row matrix (Merrill and Garland, 2016). The path has one step for each entry and
// one for the end of each row, so equal stretches of it are equal work, however the entries are spread over the rows.
//
// A user may have written anything to the index arrays, so every position read from them is clamped.

struct Params {
    rows: u32, columns: u32, entries: u32,
    // The columns of the dense operand and of the result.
    width: u32,
    stretches: u32, stretch: u32,
    pointers_offset: u32, indices_offset: u32, data_offset: u32, dense_offset: u32,
}

var<storage, read> pointers: array<u32>;
var<storage, read> indices: array<u32>;
var<storage, read> data: Elements<T>;
var<storage, read> dense: Elements<T>;
var<storage, read_write> out: Elements<T>;
// For each stretch, its share of the row that it leaves unfinished, and its first row, from places.wgsl.
var<storage, read_write> carries: Elements<T>;
var<storage, read_write> first_rows: array<u32>;

const WORKGROUP_SIZE = 256u;

// A place on the path: the rows that have ended, and the entries that have passed.
struct Place { row: u32, entry: u32 }

fn row_start(row: u32) -> u32 { return min(pointers[params.pointers_offset + min(row, params.rows)], params.entries); }

fn place_of(stretch: u32) -> Place {
    let steps = min(stretch * params.stretch, params.rows + params.entries);
    var row = select(0u, params.rows, stretch > 0u);
    if stretch > 0u && stretch < params.stretches {
        row = first_rows[stretch];
    }
    return Place(row, steps - row);
}

fn term(entry: u32, column: u32) -> T {
    let line = min(indices[params.indices_offset + entry], params.columns - 1u);
    return T_multiply(data_load(params.data_offset + entry), dense_load(params.dense_offset + line * params.width + column));
}
