// Finds where each needle belongs in a sorted haystack, comparing the keys that the sorts compare.

struct Params {
    count: u32, needles_offset: u32,
    length: u32, offset: u32, stride: i32,
    right: bool, flip: u32, top_flip: u32,
}

# include "sort/key.wgsl"

var<storage, read> haystack: Elements<T>;
var<storage, read> needles: Elements<T>;
var<storage, read_write> out: Elements<int64>;

const WORKGROUP_SIZE = 256u;

fn belongs_after(needle: Key, index: u32) -> bool {
    let key = key_of(haystack_load(params.offset + index * bitcast<u32>(params.stride)));
    return select(key_less(key, needle), !key_less(needle, key), params.right);
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let needle = key_of(needles_load(params.needles_offset + index));
    // The answer is one of `choices` positions from `low`. Their number shrinks alike in every thread.
    var low = 0u;
    for (var choices = params.length + 1u; choices > 1u; choices -= choices / 2u) {
        low += select(0u, choices / 2u, belongs_after(needle, low + choices / 2u - 1u));
    }
    out_store(index, int64_from_uint32(low));
}
