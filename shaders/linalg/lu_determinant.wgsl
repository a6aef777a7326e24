// The determinant of each factorised matrix, by a power of two of `lanes`. The product's exponent is kept apart, so
// that it cannot overflow.

struct Params { count: u32, size: u32, lanes: u32, logarithm: bool }

var<storage, read> a: Elements<T>;
var<storage, read> parities: array<u32>;
// The powers of two that were taken out of each row and column.
var<storage, read> row_exponents: Elements<R>;
var<storage, read> column_exponents: Elements<R>;
var<storage, read_write> signs: Elements<T>;
var<storage, read_write> magnitudes: Elements<R>;

const WORKGROUP_SIZE = {{ threads }}u;

struct Scaled { fraction: T, exponent: i32 }

var<workgroup> partials: array<Scaled, WORKGROUP_SIZE>;

fn normalised(x: T, exponent: i32) -> Scaled {
    let own = T_top_exponent(x);
    return Scaled(T_parts_ldexp(x, -own), exponent + own);
}

fn times(x: Scaled, y: Scaled) -> Scaled { return normalised(T_multiply(x.fraction, y.fraction), x.exponent + y.exponent); }

fn run(group: u32, thread: u32) {
    let matrix = (group * WORKGROUP_SIZE + thread) / params.lanes;
    let lane = thread % params.lanes;
    let size = params.size;
    var product = Scaled(T(1), 0);
    for (var first = 0u; first < size; first += params.lanes) {
        if matrix < params.count && first + lane < size {
            let line = matrix * size + first + lane;
            let taken_out = int32_truncated_from_R(row_exponents_load(line)) + int32_truncated_from_R(column_exponents_load(line));
            product = times(product, normalised(a_load(line * size + first + lane), taken_out));
        }
    }
    for (var span = params.lanes / 2u; span > 0u; span /= 2u) {
        if lane - span < span {
            partials[thread] = product;
        }
        workgroupBarrier();
        if lane < span {
            product = times(product, partials[thread + span]);
        }
    }
    if matrix >= params.count || lane != 0u {
        return;
    }

    // Near 1, the logarithms of the fraction and of the power would cancel.
    let exponent = product.exponent;
    let joined = select(exponent, select(0, exponent, abs(exponent) < 64), params.logarithm);
    var magnitude = R_ldexp(T_abs(product.fraction), joined);
    if params.logarithm {
        magnitude = R_fma(R_from_int32(exponent - joined), R_ln2(), R_log(magnitude));
    }
    signs_store(matrix, T_sign(T_select(product.fraction, T_negative(product.fraction), parities[matrix] != 0u)));
    magnitudes_store(matrix, magnitude);
}
