// Forward substitution in place. A thread holds one row of `each` columns, and a workgroup `slots` teams of `size`.

struct Params {
    size: u32, columns: u32, slots: u32,
    // Teams on one matrix, and on all.
    teams: u32, count: u32,
    unit_diagonal: bool,
    lower_offset: u32, lower_batch: i32, lower_row: i32, lower_column: i32,
    x_offset: u32, x_batch: i32, x_row: i32, x_column: i32,
}

var<storage, read> lower: Elements<T>;
var<storage, read_write> x: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const SIDE = {{ max_slots * each }}u;

// The row solved in this step, and in the next.
var<workgroup> solved: array<T, 2u * SIDE>;

fn run(group: u32, thread: u32) {
    let slot = min(thread / params.size, params.slots - 1u);
    let row = thread - slot * params.size;
    let index = group * params.slots + slot;
    let live = row < params.size && index < params.count;
    let matrix = index / params.teams;
    let first = index % params.teams * {{ each }}u;
    let own = params.x_offset + matrix * u32(params.x_batch) + row * u32(params.x_row) + first * u32(params.x_column);
    let own_lower = params.lower_offset + matrix * u32(params.lower_batch) + row * u32(params.lower_row);

    # for k in range(each)
    var x{{ k }} = T(0);
    if live && first + {{ k }}u < params.columns {
        x{{ k }} = x_load(own + {{ k }}u * u32(params.x_column));
    }
    # endfor
    var next = T(0);
    if live {
        next = lower_load(own_lower);
    }

    for (var step = 0u; step < params.size; step++) {
        let line = (step & 1u) * SIDE + slot * {{ each }}u;
        let entry = next;
        if live && row > step {
            next = lower_load(own_lower + (step + 1u) * u32(params.lower_column));
        }
        if row == step {
            # for k in range(each)
            if !params.unit_diagonal {
                x{{ k }} = T_divide(x{{ k }}, entry);
            }
            solved[line + {{ k }}u] = x{{ k }};
            # endfor
        }
        workgroupBarrier();
        if row > step {
            # for k in range(each)
            x{{ k }} = T_minus_product(x{{ k }}, entry, solved[line + {{ k }}u]);
            # endfor
        }
    }

    # for k in range(each)
    if live && first + {{ k }}u < params.columns {
        x_store(own + {{ k }}u * u32(params.x_column), x{{ k }});
    }
    # endfor
}
