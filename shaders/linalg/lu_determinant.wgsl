// The determinant of each factorised matrix. The product's exponent is kept apart, so that it cannot overflow.

struct Params { count: u32, size: u32, logarithm: bool }

var<storage, read> a: Elements<T>;
var<storage, read> order: array<u32>;
// The powers of two that were taken out of each row and column.
var<storage, read> row_exponents: Elements<R>;
var<storage, read> column_exponents: Elements<R>;
var<storage, read_write> signs: Elements<T>;
var<storage, read_write> magnitudes: Elements<R>;

const WORKGROUP_SIZE = 64u;

fn run(group: u32, thread: u32) {
    let matrix = group * WORKGROUP_SIZE + thread;
    if matrix >= params.count {
        return;
    }
    let size = params.size;
    var product = T_select(T(1), T(-1), order[matrix * (size + 1u) + size] != 0u);
    var exponent = 0;
    for (var line = matrix * size; line < (matrix + 1u) * size; line++) {
        let pivot = a_load(line * size + line - matrix * size);
        let pivot_exponent = T_top_exponent(pivot);
        product = T_multiply(product, T_parts_ldexp(pivot, -pivot_exponent));
        let growth = T_top_exponent(product);
        product = T_parts_ldexp(product, -growth);
        exponent += pivot_exponent + growth
            + int32_truncated_from_R(row_exponents_load(line)) + int32_truncated_from_R(column_exponents_load(line));
    }

    let fraction = T_abs(product);
    // Near 1, the logarithms of the fraction and of the power would cancel.
    let joined = select(exponent, select(0, exponent, abs(exponent) < 64), params.logarithm);
    var magnitude = R_ldexp(fraction, joined);
    if params.logarithm {
        magnitude = R_fma(R_from_int32(exponent - joined), R_ln2(), R_log(magnitude));
    }
    signs_store(matrix, T_sign(product));
    magnitudes_store(matrix, magnitude);
}
