//! types: float
// Real forms of what factorisations ask of complex numbers, so that one kernel serves both.

fn T_times_real(x: T, factor: T) -> T { return T_multiply(x, factor); }
fn T_over_real(x: T, divisor: T) -> T { return T_divide(x, divisor); }
fn T_norm(x: T) -> T { return T_square(x); }
fn T_top_exponent(x: T) -> i32 { return T_exponent_field(x); }
