// What a factorisation reports of its pivots: `Status` in kernels/linalg/blocks.py.

const FAILED = 1u;
const EXTREME = 2u;
const NOT_A_NUMBER = 4u;
