// The state of a product of floats.

alias State = T_Product;

fn identity() -> State { return T_no_factors(); }
fn lift(value: T, index: u32, origin: T) -> State { return T_one_factor(value, true); }
fn merge(a: State, b: State) -> State { return T_join_products(a, b); }
fn finish(total: State) -> O { return T_from_product(total); }
