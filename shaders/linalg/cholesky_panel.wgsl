// Cholesky on a column-major panel of up to WIDTH columns, without the square roots: cholesky_roots.wgsl takes those.
// `out` gets each column as it stands when its turn comes. Below the diagonal block, `work` gets the conjugate of that
// over its pivot. These are the two factors of the update that follows.
//
// Each workgroup factorises the diagonal block for itself, along with WIDTH rows from below. A thread holds `each`
// neighbouring columns of every SPAN-th row. A step takes `each` columns: one thread for each row eliminates among
// them, and then all threads update the columns that are left.

# from "linalg/lines.wgsl" import per_vector, publish, receive with context
# set own_rows = range(2 * each)
# set kind = "" if careful else "plain_"

struct Params {
    rows: u32, columns: u32,
    // The workgroups on one matrix.
    teams: u32,
    offset: u32, batch: u32, column: u32,
}

var<storage, read_write> work: Elements<T>;
var<storage, read_write> out: Elements<T>;

const SPAN = {{ span }}u;
const WORKGROUP_SIZE = SPAN * SPAN;
const EACH = {{ each }}u;
const WIDTH = SPAN * EACH;
// An odd number of vectors, which keeps neighbouring lines in different banks.
const PITCH = {{ -(-each // per_vector) // 2 * 2 + 1 }}u;

// A line is one row's entries in a step's columns. These are where the lines start before the step, after it, and as
// conjugated quotients.
const BEFORE = 0u;
const AFTER = 2u * WIDTH;
const QUOTIENTS = 4u * WIDTH;
var<workgroup> lines: array<vec4<u32>, 5u * WIDTH * PITCH>;

// The row of the panel that is the workgroup's `line`.
fn row_of(line: u32, team: u32) -> u32 { return select(line, line + team * WIDTH, line >= WIDTH); }

fn run(group: u32, thread: u32) {
    let corner = params.offset + group / params.teams * params.batch;
    let team = group % params.teams;
    let down = thread % SPAN;
    let own_first = thread / SPAN * EACH;
    # for i in own_rows
    let start{{ i }} = corner + min(row_of(down + {{ i }}u * SPAN, team), params.rows - 1u);
    # for k in range(each)
    var a{{ i }}_{{ k }} = work_load(start{{ i }} + min(own_first + {{ k }}u, params.columns - 1u) * params.column);
    # endfor
    # endfor

    for (var first = 0u; first < params.columns; first += EACH) {
        if own_first == first {
            # for i in own_rows
            {{ publish("(BEFORE + down + %du * SPAN) * PITCH" % i, "a%d_" % i, "a%d_0" % i) }}
            # endfor
        }
        workgroupBarrier();
        if thread >= first && thread < 2u * WIDTH {
            eliminate(corner, team, thread, first);
        }
        workgroupBarrier();
        if own_first > first {
            # for k in range(each)
            {{ receive("(QUOTIENTS + own_first + %du) * PITCH" % k, "quotient%d_" % k) }}
            # endfor
            # for i in own_rows
            {{ receive("(AFTER + down + %du * SPAN) * PITCH" % i, "entry%d_" % i) }}
            # for j in range(each)
            # for k in range(each)
            a{{ i }}_{{ k }} = T_minus_product(a{{ i }}_{{ k }}, entry{{ i }}_{{ j }}, quotient{{ k }}_{{ j }});
            # endfor
            # endfor
            # endfor
        }
    }
}

// Takes a line through the step that starts at column `first`, and for that, the lines on the diagonal too.
fn eliminate(corner: u32, team: u32, line: u32, first: u32) {
    # for i in range(each + 1)
    {{ receive("(BEFORE + %s) * PITCH" % ("line" if loop.last else "first + %du" % i), "before%d_" % i) }}
    # for k in range([i + 1, each] | min)
    var a{{ i }}_{{ k }} = before{{ i }}_{{ k }};
    # endfor
    # endfor
    # for j in range(each)
    let divisor{{ j }} = R_{{ kind }}divisor(T_real(a{{ j }}_{{ j }}));
    # for k in range(j + 1, each + 1)
    let quotient{{ k }}_{{ j }} = T_conj(T_{{ kind }}real_quotient(a{{ k }}_{{ j }}, divisor{{ j }}));
    # for i in range(k, each + 1) if k < each
    a{{ i }}_{{ k }} = T_minus_product(a{{ i }}_{{ k }}, a{{ i }}_{{ j }}, quotient{{ k }}_{{ j }});
    # endfor
    # endfor
    # endfor
    {{ publish("(AFTER + line) * PITCH", "a%d_" % each, "a%d_0" % each) }}
    if line < WIDTH {
        {{ publish("(QUOTIENTS + line) * PITCH", "quotient%d_" % each, "quotient%d_0" % each) }}
    }

    let row = row_of(line, team);
    let start = corner + row + first * params.column;
    if line >= WIDTH && row < params.rows {
        # for k in range(each)
        out_store(start + {{ k }}u * params.column, a{{ each }}_{{ k }});
        work_store(start + {{ k }}u * params.column, quotient{{ each }}_{{ k }});
        # endfor
    } else if team == 0u && row < params.rows {
        # for k in range(each)
        if first + {{ k }}u <= row {
            out_store(start + {{ k }}u * params.column, a{{ each }}_{{ k }});
        }
        # endfor
    }
}
