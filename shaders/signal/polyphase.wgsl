// Resamples by up / down. Output `turn * up + phase` is the product of filter `phase` with the samples that end at
// `turn * down + lasts[phase]`. Each launch takes some of the taps.

struct Params {
    count: u32,
    inner: u32, inner_magic: u32, inner_shift: u32,
    outputs: u32, outputs_magic: u32, outputs_shift: u32,
    up: u32, up_magic: u32, up_shift: u32,
    down: u32, length: u32, offset: u32,
    first_tap: u32, stop_tap: u32,
}

// Indexed (outer, position, inner).
var<storage, read> source: Elements<T>;
// Indexed (tap, phase).
var<storage, read> bank: Elements<T>;
var<storage, read> lasts: Elements<uint32>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let rest = divide_index(index, params.inner_magic, params.inner_shift);
    let outer = divide_index(rest, params.outputs_magic, params.outputs_shift);
    let output = rest - outer * params.outputs;
    let turn = divide_index(output, params.up_magic, params.up_shift);
    let phase = output - turn * params.up;
    let last = turn * params.down + lasts_load(phase);
    let start = params.offset + outer * params.length * params.inner + index - rest * params.inner;

    var total = T(0);
    if params.first_tap > 0u {
        total = out_load(index);
    }
    // Samples past either end are 0.
    let first = max(params.first_tap, max(last + 1u, params.length) - params.length);
    for (var tap = first; tap < min(params.stop_tap, last + 1u); tap++) {
        total = T_fma(bank_load(tap * params.up + phase), source_load(start + (last - tap) * params.inner), total);
    }
    out_store(index, total);
}
