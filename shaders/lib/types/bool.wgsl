// Truth values, stored one to a byte.

fn bool_from_words(word: u32) -> bool { return (word & 0xffu) != 0u; }
fn bool_to_words(x: bool) -> u32 { return u32(x); }

fn bool_equal(a: bool, b: bool) -> bool { return a == b; }
fn bool_less(a: bool, b: bool) -> bool { return !a & b; }
fn bool_abs(x: bool) -> bool { return x; }
fn bool_add(a: bool, b: bool) -> bool { return a | b; }
fn bool_multiply(a: bool, b: bool) -> bool { return a & b; }

fn bool_logical_and(a: bool, b: bool) -> bool { return a & b; }
fn bool_logical_or(a: bool, b: bool) -> bool { return a | b; }
fn bool_logical_xor(a: bool, b: bool) -> bool { return a != b; }
fn bool_logical_not(x: bool) -> bool { return !x; }
fn bool_bitwise_and(a: bool, b: bool) -> bool { return a & b; }
fn bool_bitwise_or(a: bool, b: bool) -> bool { return a | b; }
fn bool_bitwise_xor(a: bool, b: bool) -> bool { return a != b; }
fn bool_bitwise_invert(x: bool) -> bool { return !x; }
