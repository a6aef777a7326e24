// Unfenced complex arithmetic, and roots of unity. A kernel that uses `unit_root` is launched with its circle first.

struct Params {
    circle: u32, circle_magic: u32, circle_shift: u32,
    // A quarter turn divided by `circle`.
    circle_step: R,
}

fn add(a: T, b: T) -> T { return T(R_quick_add(a.re, b.re), R_quick_add(a.im, b.im)); }
fn subtract(a: T, b: T) -> T { return T(R_quick_subtract(a.re, b.re), R_quick_subtract(a.im, b.im)); }
fn conjugate(z: T) -> T { return T(z.re, R_quick_negative(z.im)); }
fn times_minus_i(z: T) -> T { return T(z.im, R_quick_negative(z.re)); }
fn scaled(z: T, factor: R) -> T { return T(R_quick_multiply(z.re, factor), R_quick_multiply(z.im, factor)); }
fn add_scaled(sum: T, z: T, factor: R) -> T { return T(R_fma(z.re, factor, sum.re), R_fma(z.im, factor, sum.im)); }

fn multiply(a: T, b: T) -> T {
    return add_scaled(scaled(T(R_quick_negative(a.im), a.re), b.im), a, b.re);
}

// Twice terms k and -k of a real sequence's transform, from those of the half-length transform that takes its even
// elements as real parts and its odd ones as imaginary parts. On conjugates, the same step leads back.
fn untangle(term: T, mirror: T, root: T) -> array<T, 2> {
    let even = add(term, conjugate(mirror));
    let odd = multiply(times_minus_i(subtract(term, conjugate(mirror))), root);
    return array(add(even, odd), conjugate(subtract(even, odd)));
}

// In `x`, which is minus the angle's square. The sine's lacks its first term, and is divided by `x` times the angle.
# set terms = 4 if R.itemsize == 4 else 8
# for name, first, last in (("cosine", 2 * terms + 2, 0), ("sine", 2 * terms + 1, 3))
fn {{ name }}_series(x: R) -> R {
    var sum = R({{ 1 / factorial(first) }});
    # for order in range(first - 2, last - 1, -2)
    sum = R_fma(sum, x, R({{ 1 / factorial(order) }}));
    # endfor
    return sum;
}
# endfor

// exp(-2 pi i index / circle). Whole quarter turns come off in integers, so the series sees at most an eighth.
fn unit_root(index: u32) -> T {
    let quarters = divide_index(4u * index + params.circle / 2u, params.circle_magic, params.circle_shift);
    let angle = R_quick_multiply(R_rounded_from_int32(i32(quarters * params.circle - 4u * index)), params.circle_step);
    let minus_square = R_quick_multiply(R_quick_negative(angle), angle);
    let cosine = cosine_series(minus_square);
    let sine = sine_series(minus_square);
    let near = T(cosine, R_fma(R_quick_multiply(sine, minus_square), angle, angle));
    let turned = T_select(near, times_minus_i(near), (quarters & 1u) != 0u);
    return T_select(turned, times_minus_i(times_minus_i(turned)), (quarters & 2u) != 0u);
}
