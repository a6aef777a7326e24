//! types: float complex
// A product of many factors, with its exponent kept apart. Factors are multiplied in a tree, and the product of a
// stretch in the middle may be out of range when no running product is. In 0, 1, 2, ..., 100 that would give NaN.

// `value * 2^exponent`. The exponent 2^29 marks the product of nothing: a complex 1 would not do, because it turns
// an infinite part into NaN.
struct T_Product { value: T, exponent: i32 }

fn T_no_factors() -> T_Product { return T_Product(T(1), 0x20000000); }

// The shift that brings the larger part of `x` to the greatest size at which two can be multiplied.
fn T_headroom(x: T) -> i32 { return {{ finfo(T).maxexp }} / 2 - 3 - T_top_exponent(x); }

// The product of `x` alone, or of nothing unless it is `present`.
fn T_one_factor(x: T, present: bool) -> T_Product {
    let shift = select(0, T_headroom(x), T_isfinite(x));
    return T_Product(T_parts_ldexp(x, shift), select(T_no_factors().exponent, -shift, present));
}

fn T_join_products(a: T_Product, b: T_Product) -> T_Product {
    let none = T_no_factors().exponent;
    let product = T_multiply(a.value, b.value);
    // Only a zero has headroom.
    let shift = min(T_headroom(product), 0);
    let value = T_times_real(product, R_power_of_two(shift));
    let exponent = clamp(a.exponent + b.exponent - shift, -none, none - 1);
    return T_Product(
        T_select(T_select(value, a.value, b.exponent == none), b.value, a.exponent == none),
        select(select(exponent, a.exponent, b.exponent == none), b.exponent, a.exponent == none),
    );
}

fn T_from_product(total: T_Product) -> T { return T_parts_ldexp(total.value, total.exponent); }
