//! types: signed unsigned
// The primitives of integers that the device has. Narrow ones are held in 32 bits, extended by their sign.

alias T = {{ T.kind }}{{ 64 if T.itemsize == 8 else 32 }};

// Takes a narrow integer from the word's low bits.
fn T_from_words(words: {{ words_type(T.itemsize) }}) -> T {
    # if T.itemsize == 8
    return bitcast<T>((u64(words.y) << 32u) | u64(words.x));
    # else
    return T_wrap(bitcast<T>(words));
    # endif
}

fn T_to_words(x: T) -> {{ words_type(T.itemsize) }} {
    # if T.itemsize == 8
    return vec2(u32(bitcast<u64>(x) & 0xfffffffflu), u32(bitcast<u64>(x) >> 32u));
    # else
    return bitcast<u32>(x) & {{ 256 ** T.itemsize - 1 }}u;
    # endif
}

fn T_wrap(x: T) -> T {
    # if T.itemsize < 4
    return (x << {{ 32 - 8 * T.itemsize }}u) >> {{ 32 - 8 * T.itemsize }}u;
    # else
    return x;
    # endif
}

fn T_add(a: T, b: T) -> T { return T_wrap(a + b); }
fn T_subtract(a: T, b: T) -> T { return T_wrap(a - b); }
fn T_multiply(a: T, b: T) -> T { return T_wrap(a * b); }
fn T_equal(a: T, b: T) -> bool { return a == b; }
fn T_less(a: T, b: T) -> bool { return a < b; }

fn T_bitwise_and(a: T, b: T) -> T { return a & b; }
fn T_bitwise_or(a: T, b: T) -> T { return a | b; }
fn T_bitwise_xor(a: T, b: T) -> T { return a ^ b; }
fn T_bitwise_invert(x: T) -> T { return T_wrap(~x); }

// The count must be less than the type's width.
fn T_shift_left(x: T, count: u32) -> T { return T_wrap(x << count); }
fn T_shift_right(x: T, count: u32) -> T { return x >> count; }

// For unsigned types, and a divisor that is not 0.
fn T_quotient(a: T, b: T) -> T { return a / b; }
