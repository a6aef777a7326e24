// What one coordinate adds to the distance between two points. _host/distance.py has the NumPy twins.

fn accumulated(sum: T, a: T, b: T, weight: T) -> T {
    let gap = T_quick_subtract(a, b);
    # if term == "square" and not weighted
    return T_fma(gap, gap, sum);
    # else
    # if term == "square"
    let part = T_quick_multiply(gap, gap);
    # elif term in ("absolute", "greatest")
    let part = T_abs(gap);
    # elif term == "power"
    let part = T_pow(T_abs(gap), params.exponent);
    # elif term == "product"
    let part = T_quick_multiply(a, b);
    # elif term == "differs"
    let part = T_from_bool(T_not_equal(a, b));
    # elif term == "canberra"
    let size = T_add(T_abs(a), T_abs(b));
    let part = T_select(T_divide(T_abs(gap), size), T(0), T_iszero(size));
    # elif term == "divergence"
    let middle = T_multiply(T_add(a, b), T(0.5));
    let part = T_add(T_rel_entr(a, middle), T_rel_entr(b, middle));
    # endif
    # set weighed = "T_multiply(weight, part)" if weighted else "part"
    return {{ "T_maximum" if term == "greatest" else "T_quick_add" }}(sum, {{ weighed }});
    # endif
}

fn weight_at(coordinate: u32) -> T { return {{ "weights_load(params.weights_offset + coordinate)" if weighted else "T(1)" }}; }

// The lesser of two distances. NaN counts as infinite, so `least` is never NaN.
fn lesser(least: T, distance: T) -> T { return T_from_bits(U_minimum(T_to_bits(least), T_magnitude_bits(distance))); }
