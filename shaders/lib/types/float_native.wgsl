//! types: float
// The primitives of floats that the device has.
//
// Shader compilers reassociate, contract and fold as if there were no NaN, infinity, -0 or rounding. So each result
// passes through an integer operation with `params.zero`, the fence, which they cannot see through. The `quick`
// functions and `fma` have no fence: use them where a few ulp do not matter and no operand is special.

alias T = f{{ 8 * T.itemsize }};

fn T_from_bits(bits: U) -> T { return bitcast<T>(bits); }
fn T_to_bits(x: T) -> U { return bitcast<U>(x); }
fn T_fence(x: T) -> T { return bitcast<T>(bitcast<U>(x) | U(params.zero)); }

fn T_add(a: T, b: T) -> T { return bitcast<T>(bitcast<U>(a + b) | U(params.zero)); }
fn T_multiply(a: T, b: T) -> T { return bitcast<T>(bitcast<U>(a * b) | U(params.zero)); }

// `x - x` would fold to 0 for infinity, so the operands must not look alike.
fn T_subtract(a: T, b: T) -> T {
    return bitcast<T>(bitcast<U>(a - bitcast<T>(bitcast<U>(b) ^ U(params.zero))) | U(params.zero));
}

// Rounds once if `device.fused_fma`.
fn T_fma(a: T, b: T, c: T) -> T { return fma(a, b, c); }

fn T_quick_negative(x: T) -> T { return -x; }
fn T_quick_add(a: T, b: T) -> T { return a + b; }
fn T_quick_subtract(a: T, b: T) -> T { return a - b; }
fn T_quick_multiply(a: T, b: T) -> T { return a * b; }
fn T_quick_divide(a: T, b: T) -> T { return a / b; }
fn T_quick_sqrt(x: T) -> T { return sqrt(x); }
fn T_quick_less(a: T, b: T) -> bool { return a < b; }
