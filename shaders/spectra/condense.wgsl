// Steps of Householder's reduction to a tridiagonal matrix, or to a lower bidiagonal one.
//
// A step passes once over the trailing rows. It subtracts the two outer products that earlier steps still owe them,
// and multiplies the result by its own reflector. Every workgroup works that reflector out for itself, from a row that
// none of them writes, so a step is one dispatch. A workgroup that has a matrix to itself takes many steps.
//
// The bidiagonal form keeps both the matrix and its adjoint, as two sides, and steps alternate between them: so it too
// only ever reflects a row. Updates are rounded alike on both sides, or in both triangles, which stay exact adjoints.

# include "spectra/reflectors.wgsl"

struct Params {
    steps: u32,
    // The workgroups that share a matrix.
    pieces: u32,
    // The threads that share a row.
    lanes: u32,
}

const WORKGROUP_SIZE = {{ threads }}u;
const ROWS = {{ rows }}u;

var<workgroup> sums: array<T, ROWS * WORKGROUP_SIZE>;

// Where the vectors of the updates that are owed start. For one side, older and newer are the same step.
var<private> older_reflector: u32;
var<private> older_product: u32;
var<private> newer_reflector: u32;
var<private> newer_product: u32;
// The multiple of the reflector that makes its product serve both sides of a Hermitian matrix.
var<private> correction: R;

// The entries of the two outer products that belong to a row, or to a column.
struct Terms { older: T, newer: T }

fn row_terms(row: u32) -> Terms {
    let reflector = reflectors_load(newer_reflector + row);
    return Terms(corrected(products_load(older_product + row), reflector), reflector);
}

fn column_terms(column: u32) -> Terms {
    let reflector = reflectors_load(older_reflector + column);
    return Terms(T_conj(reflector), T_conj(corrected(products_load(newer_product + column), reflector)));
}

fn corrected(product: T, reflector: T) -> T {
    return {{ "T_add(product, T_multiply(reflector, T_from_R(correction)))" if sides == 1 else "product" }};
}

fn updated(entry: T, row: Terms, column: Terms) -> T {
    let older = T_multiply(row.older, column.older);
    let newer = T_multiply(row.newer, column.newer);
    return {{ "T_subtract(entry, T_add(older, newer))" if sides == 1 else "T_subtract(T_subtract(entry, older), newer)" }};
}

// Adds up each run of `lanes` in the first `depth` layers of `sums`, into the run's first place.
fn fold(thread: u32, lanes: u32, depth: u32) {
    workgroupBarrier();
    for (var width = lanes; width > 1u; width = max(width / 8u, 1u)) {
        let span = max(width / 8u, 1u);
        // The threads of a run share out the layers.
        let layer = (thread & (lanes - 1u)) >> firstTrailingBit(span);
        if layer < depth {
            let place = layer * (WORKGROUP_SIZE - span) + thread;
            var sum = sums[place];
            # for term in range(1, 8)
            if {{ term }}u < width {
                sum = T_add(sum, sums[place + {{ term }}u * span]);
            }
            # endfor
            sums[place] = sum;
        }
        workgroupBarrier();
    }
}

fn total(thread: u32, share: R) -> R {
    sums[thread] = T_from_R(share);
    fold(thread, WORKGROUP_SIZE, 1u);
    let result = T_real(sums[0]);
    workgroupBarrier();
    return result;
}

fn run(group: u32, thread: u32) {
    for (var step = params.first_step; step < params.first_step + params.steps; step++) {
        take_step(group / params.pieces, group % params.pieces, thread, step);
        storageBarrier();
    }
}

// Every thread runs each loop as often as the others: FXC refuses a barrier after a loop that depends on the thread.
fn take_step(matrix: u32, piece: u32, thread: u32, step: u32) {
    let order = params.order;
    let row = step / SIDES;
    let pivot = (step + 1u) / SIDES;
    let start = (matrix * SIDES + step % SIDES) * order * order;
    let row_start = start + row * order;
    older_reflector = reflector_start(matrix, step, SIDES);
    older_product = product_start(matrix, step, SIDES);
    newer_reflector = reflector_start(matrix, step, 1u);
    newer_product = product_start(matrix, step, 1u);

    # if sides == 1
    var overlap = R(0);
    for (var base = row; base < order; base += WORKGROUP_SIZE) {
        let column = base + thread;
        if column < order {
            let term = T_multiply(reflectors_load(newer_reflector + order), reflectors_load(newer_reflector + column));
            overlap = R_quick_add(overlap, real_product(products_load(newer_product + column), term));
        }
    }
    correction = R_multiply(total(thread, overlap), R(-0.5));
    # endif

    let own_terms = row_terms(row);
    var squares = R(0);
    for (var base = pivot; base < order; base += WORKGROUP_SIZE) {
        let column = base + thread;
        if column < order {
            squares = R_quick_add(squares, squared(updated(work_load(row_start + column), own_terms, column_terms(column))));
        }
    }
    let lead_column = min(pivot, order - 1u);
    let lead = T_conj(updated(work_load(row_start + lead_column), own_terms, column_terms(lead_column)));
    squares = total(thread, squares);

    let found = reflector_of(lead, squares);

    let own_reflector = reflector_start(matrix, step, 0u);
    if piece == 0u && thread == 0u {
        let place = 2u * matrix * SIDES * order + step;
        band_store(place, {{ "T_real(updated(work_load(row_start + row), own_terms, column_terms(row)))" if sides == 1 else "R(0)" }});
        band_store(place + SIDES * order, found.beta);
        reflectors_store(own_reflector + order, found.tau);
    }

    // Each team of `lanes` threads takes ROWS rows at a time. The first team of all also stores the reflector.
    let lanes = params.lanes;
    let lane = thread & (lanes - 1u);
    let rows_at_once = WORKGROUP_SIZE / lanes * ROWS;
    for (var base = row + 1u + piece * rows_at_once; base < max(order, row + 2u); base += params.pieces * rows_at_once) {
        let first = base + thread / lanes * ROWS;
        # for i in range(rows)
        let row{{ i }} = min(first + {{ i }}u, order - 1u);
        let terms{{ i }} = row_terms(row{{ i }});
        var sum{{ i }} = T(0);
        # endfor
        for (var first_column = pivot; first_column < order; first_column += lanes) {
            let column = first_column + lane;
            if column < order && first < max(order, row + 2u) {
                # for i in range(rows)
                let old{{ i }} = work_load(start + row{{ i }} * order + column);
                # endfor
                let terms = column_terms(column);
                let unscaled = T_conj(updated(work_load(row_start + column), own_terms, terms));
                let reflector = T_select(T_multiply(unscaled, found.scale), T(1), column == pivot);
                if first == row + 1u {
                    reflectors_store(own_reflector + column, reflector);
                }
                # for i in range(rows)
                if first + {{ i }}u < order {
                    let entry = updated(old{{ i }}, terms{{ i }}, terms);
                    work_store(start + row{{ i }} * order + column, entry);
                    sum{{ i }} = T_fma(entry, reflector, sum{{ i }});
                }
                # endfor
            }
        }
        # for i in range(rows)
        sums[{{ i }}u * WORKGROUP_SIZE + thread] = sum{{ i }};
        # endfor
        fold(thread, lanes, ROWS);
        if lane < ROWS && first + lane < order {
            products_store(product_start(matrix, step, 0u) + first + lane, T_multiply(found.tau, sums[lane * WORKGROUP_SIZE + thread - lane]));
        }
        workgroupBarrier();
    }
}
