// Copies right-hand sides with their rows in the order that pivoting chose.

struct Params { count: u32, size: u32, columns: u32, offset: u32, batch: i32, row: i32, column: i32 }

var<storage, read> sides: Elements<T>;
var<storage, read> order: array<u32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index < params.count {
        let line = index / params.columns;
        let matrix = line / params.size;
        let start = params.offset + matrix * u32(params.batch) + order[line + matrix] * u32(params.row);
        out_store(index, sides_load(start + index % params.columns * u32(params.column)));
    }
}
