// An all-pole filter of any order, in place. A workgroup goes along one line, and its threads share the taps.

struct Params { pitch: u32, first: u32, stop: u32, order: u32 }

// The denominator, negated.
var<storage, read> coefficients: Elements<T>;
var<storage, read_write> lines: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

fn run(group: u32, thread: u32) {
    for (var at = params.first; at < params.stop; at++) {
        let here = group * params.pitch + at;
        let y = lines_load(here);
        for (var taken = 0u; taken < params.order; taken += WORKGROUP_SIZE) {
            let tap = taken + thread + 1u;
            if tap <= params.order {
                lines_store(here + tap, T_fma(coefficients_load(tap), y, lines_load(here + tap)));
            }
        }
        storageBarrier();
    }
}
