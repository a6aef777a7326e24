// The state of sum, mean, prod, min and max: one value. A bool cannot be in a buffer, so it is held as a word.

# set held = "uint32" if T.kind == "b" else "T"
alias State = {{ held }};

fn identity() -> State {
    # if reducer in ("min", "max")
    return {{ held }}_from_T({{ "T_greatest" if reducer == "min" else "T_least" }}());
    # else
    return {{ held }}({{ 1 if reducer == "prod" else 0 }});
    # endif
}

fn lift(value: T, index: u32, origin: T) -> State { return {{ held }}_from_T(value); }

fn merge(a: State, b: State) -> State {
    # if T.kind == "b"
    return a {{ "&" if reducer in ("prod", "min") else "|" }} b;
    # else
    return T_{{ {"prod": "multiply", "min": "minimum", "max": "maximum"}.get(reducer, "add") }}(a, b);
    # endif
}

fn finish(total: State) -> O {
    # if reducer == "mean" and T.kind == "c"
    return T(R_divide(total.re, params.divisor), R_divide(total.im, params.divisor));
    # elif reducer == "mean"
    return T_divide(total, params.divisor);
    # else
    return T_from_{{ held }}(total);
    # endif
}
