// Forward substitution in place. A thread holds one row of `each` columns, and a workgroup `slots` teams of `size`.

# from "linalg/lines.wgsl" import per_vector, publish, receive with context

struct Params {
    size: u32, columns: u32, slots: u32,
    // Teams on one matrix, and on all.
    teams: u32, count: u32,
    unit_diagonal: bool,
    // Whether to begin with the `moves` of lu_panel.wgsl, which reach rows below `size` too.
    interchanges: bool,
    // Only these columns are solved. The `size` before them are the panel's own, and are left alone.
    first_solved: u32, end_solved: u32,
    lower_offset: u32, lower_batch: i32, lower_row: i32, lower_column: i32,
    x_offset: u32, x_batch: i32, x_row: i32, x_column: i32,
}

var<storage, read> lower: Elements<T>;
var<storage, read> moves: array<vec2<u32>>;
var<storage, read_write> x: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const PITCH = {{ -(-each // per_vector) }}u;
const SLOTS = {{ max_slots }}u;

// The row solved in this step, and in the next.
var<workgroup> lines: array<vec4<u32>, 2u * SLOTS * PITCH>;

fn run(group: u32, thread: u32) {
    let slot = min(thread / params.size, params.slots - 1u);
    let row = thread - slot * params.size;
    let index = group * params.slots + slot;
    let matrix = index / params.teams;
    let first = index % params.teams * {{ each }}u;
    let is_panel = first < params.first_solved && first + params.size >= params.first_solved;
    let live = row < params.size && index < params.count && !is_panel;
    let solves = live && first >= params.first_solved && first < params.end_solved;
    let own_lower = params.lower_offset + matrix * u32(params.lower_batch) + row * u32(params.lower_row);
    var own_move = vec2(row);
    if live && params.interchanges {
        own_move = moves[matrix * params.size + row];
    }
    let sends = live && own_move.y >= params.size;

    // Columns past the edge repeat the last one, and so store what it does.
    # for k in range(each)
    let start{{ k }} = params.x_offset + matrix * u32(params.x_batch) + min(first + {{ k }}u, params.columns - 1u) * u32(params.x_column);
    var x{{ k }} = T(0);
    var sent{{ k }} = T(0);
    # endfor
    var diagonal = T(1);
    if live {
        # for k in range(each)
        x{{ k }} = x_load(start{{ k }} + own_move.x * u32(params.x_row));
        # endfor
        if !params.unit_diagonal {
            diagonal = lower_load(own_lower + row * u32(params.lower_column));
        }
    }
    if sends {
        # for k in range(each)
        sent{{ k }} = x_load(start{{ k }} + row * u32(params.x_row));
        # endfor
    }
    storageBarrier();
    if sends {
        # for k in range(each)
        x_store(start{{ k }} + own_move.y * u32(params.x_row), sent{{ k }});
        # endfor
    }
    let divisor = T_divisor(diagonal);

    // The entries of a few steps are loaded while those of the last few are used.
    # for turn in range(ahead)
    var next{{ turn }} = T(0);
    # endfor
    for (var loaded = 0u; loaded < params.size + {{ ahead }}u; loaded += {{ ahead }}u) {
        # for turn in range(ahead)
        var entry{{ turn }} = next{{ turn }};
        # endfor
        if solves && loaded < row {
            # for turn in range(ahead)
            next{{ turn }} = lower_load(own_lower + min(loaded + {{ turn }}u, row) * u32(params.lower_column));
            # endfor
        }
        for (var step = max(loaded, {{ ahead }}u) - {{ ahead }}u; step < min(loaded, params.size); step++) {
            let line = ((step & 1u) * SLOTS + slot) * PITCH;
            if solves && row == step {
                if !params.unit_diagonal {
                    # for k in range(each)
                    x{{ k }} = T_quotient(x{{ k }}, divisor);
                    # endfor
                }
                {{ publish("line", "x", "x0") }}
            }
            workgroupBarrier();
            if solves && row > step {
                {{ receive("line", "solved") }}
                # for k in range(each)
                x{{ k }} = T_minus_product(x{{ k }}, entry0, solved{{ k }});
                # endfor
                # for turn in range(1, ahead)
                entry{{ turn - 1 }} = entry{{ turn }};
                # endfor
            }
        }
    }

    if live {
        # for k in range(each)
        x_store(start{{ k }} + row * u32(params.x_row), x{{ k }});
        # endfor
    }
}
