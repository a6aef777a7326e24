// The state of argmin and argmax: the best value and where it is. NaN beats any number, and a tie goes to the first.

# set held = "uint32" if T.kind == "b" else "T"
struct State { value: {{ held }}, index: u32 }

fn identity() -> State {
    return State({{ held }}_from_T({{ "T_greatest" if reducer == "argmin" else "T_least" }}()), 0xffffffffu);
}

fn lift(value: T, index: u32, origin: T) -> State { return State({{ held }}_from_T(value), index); }

fn beats(a: {{ held }}, b: {{ held }}) -> bool {
    return {{ held }}_{{ "less" if reducer == "argmin" else "greater" }}(a, b) | ({{ held }}_isnan(a) & !{{ held }}_isnan(b));
}

fn merge(a: State, b: State) -> State {
    let second = select(beats(b.value, a.value), !beats(a.value, b.value), b.index < a.index);
    return State({{ held }}_select(a.value, b.value, second), select(a.index, b.index, second));
}

fn finish(total: State) -> O { return O_from_uint32(total.index); }
