// The greatest biased exponent in each column, or in each matrix. `exponents` start as 0.

# include "linalg/walk.wgsl"

struct Params { per_matrix: u32, per_column: u32 }

var<storage, read_write> exponents: array<atomic<u32>>;

fn take(matrix: u32, first: u32, end: u32, column: u32) {
    var greatest = 0u;
    for (var row = first; row < end; row += {{ turns }}u) {
        # for turn in range(turns)
        greatest = max(greatest, exponent_of(source_entry(matrix, min(row + {{ turn }}u, end - 1u), column, params.hermitian)));
        # endfor
    }
    let place = matrix * params.per_matrix + column * params.per_column;
    if greatest > atomicLoad(&exponents[place]) {
        atomicMax(&exponents[place], greatest);
    }
}
