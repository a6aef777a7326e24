// A running product of floats.

alias State = T_Product;

fn identity() -> State { return T_no_factors(); }
fn lift(value: T, present: bool) -> State { return T_one_factor(value, present); }
fn merge(a: State, b: State) -> State { return T_join_products(a, b); }
fn finish(total: State) -> T { return T_from_product(total); }
