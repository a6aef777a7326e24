// Bluestein's chirp, exp(-pi i k^2 / length) for |k| < length, laid around a circle of `padded` points.

# include "fft/arithmetic.wgsl"

struct Params { length: u32, padded: u32 }

var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

// k^2 modulo the circle, a bit at a time so that nothing overflows.
fn square_modulo(k: u32) -> u32 {
    var rest = 0u;
    for (var bit = 1u << 30u; bit != 0u; bit >>= 1u) {
        rest = (2u * rest + select(0u, k, (k & bit) != 0u)) % params.circle;
    }
    return rest;
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index < params.padded {
        let k = min(index, params.padded - index);
        out_store(index, T_select(T(0), unit_root(square_modulo(k)), k < params.length));
    }
}
