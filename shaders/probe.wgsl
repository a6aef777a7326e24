// Shows whether the device's `fma` rounds once, and whether its arithmetic keeps NaN, infinities and subnormals.

struct Params { factor: T, addend: T, infinity: T, nothing: T, largest: T, smallest: T }

var<storage, read_write> answers: Elements<T>;

const WORKGROUP_SIZE = 1u;

fn run(group: u32, thread: u32) {
    answers_store(0u, T_fma(params.factor, params.factor, params.addend));

    let invalid = T_multiply(params.infinity, params.nothing);
    answers_store(1u, invalid);
    answers_store(2u, T_subtract(params.infinity, params.infinity));
    answers_store(3u, T_add(T(inf), T_negative(T(inf))));
    answers_store(4u, T_multiply(T(nan), params.nothing));
    answers_store(5u, T_fma(params.factor, invalid, params.addend));
    answers_store(6u, T_add(params.largest, params.largest));
    answers_store(7u, T_multiply(params.infinity, params.addend));

    answers_store(8u, T_add(params.smallest, params.smallest));
    answers_store(9u, T_multiply(params.smallest, params.factor));
}
