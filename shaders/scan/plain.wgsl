// A running total that is one value. A bool cannot be in a buffer, so it is held as a word.

# set held = "uint32" if T.kind == "b" else "T"
alias State = {{ held }};

// Adding +0 would lose the sign of -0.
fn identity() -> State {
    # if reducer == "prod"
    return {{ held }}(1);
    # else
    return {{ {"f": "T(-0.0)", "c": "T(R(-0.0), R(-0.0))"}.get(T.kind, held ~ "(0)") }};
    # endif
}

fn lift(value: T, present: bool) -> State { return {{ held }}_select(identity(), {{ held }}_from_T(value), present); }

fn merge(a: State, b: State) -> State {
    # if T.kind == "b"
    return a {{ "&" if reducer == "prod" else "|" }} b;
    # else
    return T_{{ "multiply" if reducer == "prod" else "add" }}(a, b);
    # endif
}

fn finish(total: State) -> T { return T_from_{{ held }}(total); }
