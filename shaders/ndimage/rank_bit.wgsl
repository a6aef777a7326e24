// The element of a given rank in each large window, one bit of its key at a time, from the top.
// A bit is set if no more than `wanted` elements lie below the key that has it.

# include "ndimage/window.wgsl"
struct Params { first: u32, last: u32, bit: u32, wanted: u32, fill: T }

var<storage, read_write> found: Elements<U>;
// The counts so far, where a window takes several dispatches.
var<storage, read_write> counts: array<u32>;
var<storage, read_write> out: Elements<T>;

# include "ndimage/rank_key.wgsl"
# set taps_per_term = 1

struct Total { trial: U, below: u32 }

fn this_bit() -> U { return U_shift_left(U(1), params.bit); }

fn begin(index: u32) -> Total {
    var total = Total(this_bit(), 0u);
    if params.bit < {{ 8 * T.itemsize - 1 }}u {
        total.trial = U_bitwise_or(total.trial, found_load(index));
    }
    if params.first > 0u {
        total.below = counts[index];
    }
    return total;
}

fn with_term(total: Total, term: u32, value: T) -> Total {
    return Total(total.trial, total.below + u32(U_less(key_of(value), total.trial)));
}

fn finish(index: u32, total: Total) {
    let key = U_select(total.trial, U_bitwise_xor(total.trial, this_bit()), total.below > params.wanted);
    if params.last < params.taps {
        counts[index] = total.below;
    } else if params.bit > 0u {
        found_store(index, key);
    } else {
        out_store(index, value_of(key));
    }
}

# include "ndimage/sweep.wgsl"
