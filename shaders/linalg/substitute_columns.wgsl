// As substitute.wgsl, for short systems with many columns. A thread holds a whole column, so a step needs no barrier.

# from "linalg/lines.wgsl" import part_of, per_vector with context
# set vectors = each // per_vector
# set chunk = [each, 16] | min

struct Params {
    size: u32, columns: u32,
    // The workgroups on one matrix.
    teams: u32,
    unit_diagonal: bool,
    interchanges: bool,
    lower_offset: u32, lower_batch: i32, lower_row: i32, lower_column: i32,
    x_offset: u32, x_batch: i32, x_row: i32, x_column: i32,
}

var<storage, read> lower: Elements<T>;
var<storage, read> moves: array<vec2<u32>>;
var<storage, read_write> x: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const VECTORS = {{ vectors }}u;

// For each step, the entries below the diagonal.
var<workgroup> lines: array<vec4<u32>, {{ each }}u * VECTORS>;
var<workgroup> divisors: array<T_Divisor, {{ each }}>;
var<workgroup> own_moves: array<vec2<u32>, WORKGROUP_SIZE>;

// Places past the edge repeat the last row or column.
fn lower_entry(matrix: u32, row: u32, column: u32) -> T {
    let last = params.size - 1u;
    return lower_load(
        params.lower_offset + matrix * u32(params.lower_batch) + min(row, last) * u32(params.lower_row) + min(column, last) * u32(params.lower_column),
    );
}

fn run(group: u32, thread: u32) {
    let size = params.size;
    let matrix = group / params.teams;
    own_moves[thread] = vec2(min(thread, size - 1u));
    if thread < size {
        if params.interchanges {
            own_moves[thread] = moves[matrix * size + thread];
        }
        if !params.unit_diagonal {
            divisors[thread] = T_divisor(lower_entry(matrix, thread, thread));
        }
    }
    for (var first = 0u; first < size * VECTORS; first += {{ turns }}u * WORKGROUP_SIZE) {
        # for turn in range(turns)
        let place{{ turn }} = first + {{ turn }}u * WORKGROUP_SIZE + thread;
        let words{{ turn }} = vec4<u32>(
            # for part in range(per_vector)
            T_to_words(lower_entry(matrix, place{{ turn }} / VECTORS + place{{ turn }} % VECTORS * {{ per_vector }}u + {{ part + 1 }}u, place{{ turn }} / VECTORS)),
            # endfor
        );
        # endfor
        # for turn in range(turns)
        if place{{ turn }} < size * VECTORS {
            lines[place{{ turn }}] = words{{ turn }};
        }
        # endfor
    }
    workgroupBarrier();
    let column = group % params.teams * WORKGROUP_SIZE + thread;
    if column < params.columns {
        solve(params.x_offset + matrix * u32(params.x_batch) + column * u32(params.x_column));
    }
}

fn solve(start: u32) {
    let size = params.size;
    let down = u32(params.x_row);
    # for k in range(each)
    var x{{ k }} = x_load(start + own_moves[{{ k }}].x * down);
    # endfor
    for (var first = 0u; params.interchanges && first < size; first += 8u) {
        # for k in range(8)
        let sent{{ k }} = x_load(start + min(first + {{ k }}u, size - 1u) * down);
        # endfor
        # for k in range(8)
        if own_moves[first + {{ k }}u].y >= size {
            x_store(start + own_moves[first + {{ k }}u].y * down, sent{{ k }});
        }
        # endfor
    }

    // Each step shifts the registers by one, so that the current row is in x0.
    for (var step = 0u; step < size; step++) {
        var solved = x0;
        if !params.unit_diagonal {
            solved = T_quotient(solved, divisors[step]);
        }
        x_store(start + step * down, solved);
        # for rows in range(each - 1) | batch(chunk)
        if step + {{ rows[0] + 1 }}u < size {
            # for k in rows
            # if k % per_vector == 0
            let words{{ k // per_vector }} = lines[step * VECTORS + {{ k // per_vector }}u];
            # endif
            x{{ k }} = T_minus_product(x{{ k + 1 }}, {{ part_of("words%d" % (k // per_vector), k % per_vector) }}, solved);
            # endfor
        }
        # endfor
    }
}
