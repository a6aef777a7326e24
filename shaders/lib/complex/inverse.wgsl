//! types: complex
// The inverse trigonometric and hyperbolic functions, by Kahan's formulas, in which nothing cancels.

// Whether 1 is lost beside z. True of infinity and NaN.
fn T_dwarfs_one(z: T) -> bool { return T_top_exponent(z) > {{ finfo(R).nmant + 2 }}; }

// asin(z) is atan2(z.re, adjacent) + i height, and acos(z) is atan2(adjacent, z.re) - i height, above the real axis.
struct T_Arc { adjacent: R, height: R }

fn T_arc(z: T) -> T_Arc {
    let x = R_abs(z.re);
    let y = R_abs(z.im);
    let far = T_dwarfs_one(z);
    var adjacent = R_select(y, R(1), R_iszero(x) & R_isnan(y));
    var sinh_height: R;
    if far {
        // Halved, since the modulus may overflow.
        sinh_height = T_abs(T_times_real(z, R(0.5)));
    } else {
        let below = T_sqrt(T(R_subtract(R(1), x), y));
        let above = T_sqrt(T(R_add(R(1), x), y));
        adjacent = R_add(R_multiply(below.re, above.re), R_multiply(below.im, above.im));
        sinh_height = R_add(R_multiply(below.re, above.im), R_multiply(below.im, above.re));
    }
    return T_Arc(adjacent, R_add(R_asinh(sinh_height), R_select(R(0), R_ln2(), far)));
}

fn T_asin(z: T) -> T {
    let arc = T_arc(z);
    return T(R_atan2(z.re, arc.adjacent), R_copysign(arc.height, z.im));
}

fn T_acos(z: T) -> T {
    let arc = T_arc(z);
    return T(R_atan2(arc.adjacent, z.re), R_flip_sign(arc.height, !R_signbit(z.im)));
}

fn T_asinh(z: T) -> T { return T_times_i(T_asin(T_over_i(z))); }

fn T_acosh(z: T) -> T {
    let angle = T_acos(z);
    return T(R_abs(angle.im), R_copysign(angle.re, z.im));
}

fn T_atanh(z: T) -> T {
    let x = R_abs(z.re);
    let y = R_abs(z.im);
    var result: T;
    if T_dwarfs_one(z) {
        // 1/z + i pi/2.
        let k = T_even_exponent(z);
        let near = T_times_power_of_two(z, -k);
        let inverse = R_multiply(R_divide(near.re, T_norm(near)), R_power_of_two(-k));
        let has_angle = R_isinf(y) | !T_isnan(z);
        result = T(R_select(inverse, R(0), T_isinf(z) | R_iszero(x)), R_select(R(nan), R_half_pi(), has_angle));
    } else {
        let gap = R_subtract(R(1), x);
        let square = R_multiply(y, y);
        if R_iszero(gap) & R_is_tiny(y) {
            // Here the square of y may underflow.
            result.re = R_multiply(R_subtract(R_ln2(), R_log(y)), R(0.5));
        } else {
            let excess = R_divide(R_multiply(x, R(4)), R_add(R_multiply(gap, gap), square));
            result.re = R_multiply(R_log1p(excess), R(0.25));
        }
        result.im = R_multiply(R_atan2(R_add(y, y), R_subtract(R_multiply(gap, R_add(R(1), x)), square)), R(0.5));
    }
    return T(R_copysign(result.re, z.re), R_copysign(result.im, z.im));
}

fn T_atan(z: T) -> T { return T_over_i(T_atanh(T_times_i(z))); }
