// The exact copies between the steps of a factorisation. `Effect` in kernels/linalg/copies.py has the same values.

# include "linalg/walk.wgsl"
# include "linalg/status.wgsl"

struct Params {
    effect: u32,
    // The power of two that scaling down brings a mark's exponent to, and that scaling up takes it from.
    level: i32,
    out_offset: u32, out_matrix: i32, out_row: i32, out_column: i32,
    mark_offset: u32, mark_matrix: i32, mark_row: i32, mark_column: i32,
}

// Biased exponents, or words that hold a sign.
var<storage, read_write> marks: array<u32>;
var<storage, read_write> out: Elements<T>;
var<storage, read_write> status: atomic<u32>;

const ZERO = 1u;
const IDENTITY = 2u;
const CONJUGATE = 3u;
const FLIP = 4u;
const SCALE_UP = 5u;
const SCALE_DOWN = 6u;
// Scales down, but reports a matrix that is not finite, and writes zeros for it.
const NORMALISE = 7u;

fn changed(entry: T, matrix: u32, row: u32, column: u32) -> T {
    let mark = marks[params.mark_offset + matrix * u32(params.mark_matrix) + row * u32(params.mark_row) + column * u32(params.mark_column)];
    if params.effect == FLIP {
        return T_select(entry, T_negative(entry), mark >= 0x80000000u);
    }
    if params.effect == NORMALISE && mark == NOT_FINITE {
        atomicOr(&status, NOT_A_NUMBER);
        return T(0);
    }
    let power = power_of(mark) - params.level;
    return T_parts_ldexp(entry, select(-power, power, params.effect == SCALE_UP));
}

fn take(matrix: u32, first: u32, end: u32, column: u32) {
    var entries = array<T, {{ turns }}>();
    if params.effect != ZERO && params.effect != IDENTITY {
        # for turn in range(turns)
        entries[{{ turn }}] = source_entry(matrix, min(first + {{ turn }}u, end - 1u), column, params.hermitian);
        # endfor
    }
    let start = params.out_offset + matrix * u32(params.out_matrix) + column * u32(params.out_column);
    for (var row = first; row < end; row++) {
        var entry = T_select(entries[0], T(1), params.effect == IDENTITY && row == column);
        if params.effect >= FLIP {
            entry = changed(entry, matrix, row, column);
        }
        out_store(start + row * u32(params.out_row), T_select(entry, T_conj(entry), params.effect == CONJUGATE));
        // Registers cannot be indexed, so they shift.
        # for turn in range(1, turns)
        entries[{{ turn - 1 }}] = entries[{{ turn }}];
        # endfor
    }
}
