// Describes the runs of equal elements in a sorted array. A set bit marks the last element of each run but the last.

struct Params { count: u32, runs: u32, wants_bounds: bool, wants_firsts: bool, wants_inverse: bool }

# include "scan/marked.wgsl"

var<storage, read> sorted: Elements<T>;
// Where each sorted element came from, as int64.
var<storage, read> order: array<vec2<u32>>;
var<storage, read_write> values: Elements<T>;
// Where each run starts, and then where the last one ends.
var<storage, read_write> bounds: array<u32>;
var<storage, read_write> firsts: array<vec2<u32>>;
var<storage, read_write> inverse: array<u32>;

fn begin_run(number: u32, index: u32) {
    values_store(number, sorted_load(index));
    if params.wants_bounds {
        bounds[number] = index;
    }
    if params.wants_firsts {
        firsts[number] = order[index];
    }
}

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    if group == 0u && thread == 0u {
        begin_run(0u, 0u);
        if params.wants_bounds {
            bounds[params.runs] = params.count;
        }
    }
    let bit = 1u << (thread % 32u);
    for (var first = thread; first < 32u * WORKGROUP_SIZE; first += 4u * WORKGROUP_SIZE) {
        # for turn in range(4)
        let index{{ turn }} = (group * 32u + {{ turn }}u) * WORKGROUP_SIZE + first;
        var origin{{ turn }} = 0u;
        if params.wants_inverse {
            origin{{ turn }} = order[min(index{{ turn }}, params.count - 1u)].x;
        }
        # endfor
        # for turn in range(4)
        let word{{ turn }} = words[first / 32u + {{ 8 * turn }}u];
        let number{{ turn }} = word{{ turn }}.y + countOneBits(word{{ turn }}.x & (bit - 1u));
        if params.wants_inverse && index{{ turn }} < params.count {
            inverse[origin{{ turn }}] = number{{ turn }};
        }
        if (word{{ turn }}.x & bit) != 0u {
            begin_run(number{{ turn }} + 1u, index{{ turn }} + 1u);
        }
        # endfor
    }
}
