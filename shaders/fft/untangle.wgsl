// The spectra of real sequences from their half-length transforms, in place, where no workgroup held a whole one.
// The data are (outer, half + 1, inner), and a thread takes terms k and half - k.

# include "fft/arithmetic.wgsl"

struct Params {
    count: u32,
    half: u32,
    inner: u32, inner_magic: u32, inner_shift: u32,
    pairs: u32, pairs_magic: u32, pairs_shift: u32,
}

var<storage, read_write> terms: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let rest = divide_index(index, params.inner_magic, params.inner_shift);
    let outer = divide_index(rest, params.pairs_magic, params.pairs_shift);
    let k = rest - outer * params.pairs;
    let start = outer * (params.half + 1u) * params.inner + index - rest * params.inner;
    let low = start + k * params.inner;
    let high = start + (params.half - k) * params.inner;
    let term = terms_load(low);
    let mirror = terms_load(select(high, low, k == 0u));
    let pair = untangle(term, mirror, unit_root(k));
    terms_store(low, pair[0]);
    terms_store(high, pair[1]);
}
