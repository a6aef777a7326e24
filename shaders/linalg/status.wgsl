// What a factorisation reports of its pivots: `Status` in kernels/linalg/blocks.py.

const FAILED = 1u;
const EXTREME = 2u;
const NOT_A_NUMBER = 4u;

fn cholesky_status(pivot: R) -> u32 {
    return select(0u, FAILED, R_less_equal(pivot, R(0))) | select(0u, EXTREME, R_is_extreme_pivot(pivot))
        | select(0u, NOT_A_NUMBER, R_isnan(pivot));
}
