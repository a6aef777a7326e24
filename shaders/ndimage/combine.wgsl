// The weighted sum or an extreme of each window. The source is of S, the arithmetic of T, and the result of D.

# include "ndimage/window.wgsl"
struct Params { first: u32, last: u32, weights_offset: u32, divisor: u32, fill: R, fill_imag: R }

# if weighted
var<storage, read> weights: Elements<T>;
# endif
var<storage, read_write> out: Elements<D>;

# set taps_per_term = 2 if combiner in ["even", "odd"] else 1
# set extreme = combiner in ["minimum", "maximum"]

fn beyond() -> T { return {{ "T(params.fill, params.fill_imag)" if T.kind == "c" else "params.fill" }}; }

fn begin(index: u32) -> T {
    # if D == T
    if params.first > 0u {
        return out_load(index);
    }
    # endif
    return {{ {"minimum": "T_greatest()", "maximum": "T_least()"}.get(combiner, "T(0)") }};
}

fn with_term(total: T, term: u32, one: T{{ ", other: T" if taps_per_term == 2 else "" }}) -> T {
    let value = {{ {"even": "T_add(one, other)", "odd": "T_subtract(one, other)"}.get(combiner, "one") }};
    # if not weighted
    return T_{{ combiner if extreme else "add" }}(total, value);
    # else
    let weight = weights_load(params.weights_offset + term);
    # if extreme
    return T_{{ combiner }}(total, T_add(value, weight));
    # elif R.itemsize == 8
    // Rounded as SciPy rounds, since an integer image is cut from this total.
    return T_add(total, T_multiply(value, weight));
    # else
    return T_fma(value, weight, total);
    # endif
    # endif
}

fn finish(index: u32, total: T) {
    # if divides
    out_store(index, D_from_T(T_divide(total, T_from_uint32(params.divisor))));
    # else
    out_store(index, D_from_T(total));
    # endif
}

# include "ndimage/sweep.wgsl"
