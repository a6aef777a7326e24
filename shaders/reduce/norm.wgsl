// The state of the Euclidean norm, by Blue's method: the squares of very small and of very large values are scaled
// and summed apart, so that one pass serves the whole range.

# set edge, shrink, grow = (48, 80, 96) if T.itemsize == 4 else (480, 560, 560)

struct State { small: T, medium: T, large: T }

fn identity() -> State { return State(T(0), T(0), T(0)); }

fn lift(value: T, index: u32, origin: T) -> State {
    let exponent = T_exponent_field(value);
    let small = exponent < -{{ edge }};
    let large = exponent >= {{ edge }};
    let scaled = T_multiply(value, T_select(T_select(T(1), T({{ 2.0 ** grow }}), small), T({{ 0.5 ** shrink }}), large));
    let square = T_square(scaled);
    return State(T_select(T(0), square, small), T_select(square, T(0), small | large), T_select(T(0), square, large));
}

fn merge(a: State, b: State) -> State {
    return State(T_add(a.small, b.small), T_add(a.medium, b.medium), T_add(a.large, b.large));
}

// Beside the greatest sum that is not zero, only the next can matter.
fn finish(total: State) -> O {
    var sum = total.small;
    var unit = T({{ 0.5 ** grow }});
    if !T_iszero(total.large) {
        sum = T_add(total.large, T_multiply(T_multiply(total.medium, T({{ 0.5 ** shrink }})), T({{ 0.5 ** shrink }})));
        unit = T({{ 2.0 ** shrink }});
    } else if !T_iszero(total.medium) {
        sum = T_add(total.medium, T_multiply(T_multiply(sum, unit), unit));
        unit = T(1);
    }
    return T_multiply(T_sqrt(sum), unit);
}
