// Reads a strided stack of matrices, and finds the power of two that brings one's largest entry near 1.

var<storage, read> source: Elements<T>;

// Of a Hermitian matrix only the lower triangle is read, and only the real part of its diagonal.
fn source_entry(matrix: u32, row: u32, column: u32, hermitian: bool) -> T {
    let mirrored = hermitian && row < column;
    let entry = source_load(
        params.offset + matrix * u32(params.matrix_stride)
            + select(row, column, mirrored) * u32(params.row_stride) + select(column, row, mirrored) * u32(params.column_stride),
    );
    return T_select(T_select(entry, T_conj(entry), mirrored), T_from_R(T_real(entry)), hermitian && row == column);
}

// The biased exponent of the larger part.
fn exponent_of(x: T) -> u32 {
    return max(R_high_word(T_real(x)) << 1u, R_high_word(T_imag(x)) << 1u) >> {{ finfo(R).nmant % 32 + 1 }}u;
}

const NOT_FINITE = {{ 2 * finfo(R).maxexp - 1 }}u;

// The power of two that a biased exponent stands for. Scaling goes by `ldexp`: a product may flush subnormals.
fn power_of(exponent: u32) -> i32 { return i32(exponent) - {{ finfo(R).maxexp - 1 }}; }
