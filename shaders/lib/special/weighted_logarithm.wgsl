//! types: float complex
// Logarithms with a weight, which wins if it is 0.

fn T_xlogy(x: T, y: T) -> T { return T_select(T_multiply(x, T_log(y)), T(0), T_iszero(x) & !T_isnan(y)); }
fn T_xlog1py(x: T, y: T) -> T { return T_select(T_multiply(x, T_log1p(y)), T(0), T_iszero(x) & !T_isnan(y)); }
