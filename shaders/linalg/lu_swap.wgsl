// Makes a panel's row interchanges in every column of column-major matrices. A thread makes one move in a few columns.
//
// `moves` lists the row that comes to each of the panel's first positions, and then where each of its first rows goes.

struct Params { size: u32, start: u32, columns: u32 }

var<storage, read> moves: array<u32>;
var<storage, read_write> a: Elements<T>;

const WORKGROUP_SIZE = {{ 2 * max_columns }}u;

fn run(group: u32, thread: u32) {
    let size = params.size;
    let strips = (size + {{ each - 1 }}u) / {{ each }}u;
    let matrix = group / strips;
    let first = group % strips * {{ each }}u;
    let start = (matrix * size + first) * size + params.start;

    var count = 0u;
    var source = thread - params.columns;
    var destination = thread;
    if thread < 2u * params.columns {
        let listed = moves[matrix * 2u * params.columns + thread];
        if thread < params.columns {
            source = listed;
        } else {
            destination = listed;
        }
        let needed = select(destination >= params.columns, source != destination, thread < params.columns);
        count = select(0u, size - first, needed);
    }
    # for k in range(each)
    var entry{{ k }} = T(0);
    if {{ k }}u < count {
        entry{{ k }} = a_load(start + {{ k }}u * size + source);
    }
    # endfor
    storageBarrier();
    # for k in range(each)
    if {{ k }}u < count {
        a_store(start + {{ k }}u * size + destination, entry{{ k }});
    }
    # endfor
}
