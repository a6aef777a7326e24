// Lists the integers whose bins are marked, and on request their counts, and the ranks that rank.wgsl reads.

struct Params { least_low: u32, least_high: u32, wants_counts: bool, wants_ranks: bool }

# include "scan/marked.wgsl"

var<storage, read> table: array<vec2<u32>>;
var<storage, read_write> values: Elements<T>;
var<storage, read_write> counts: array<vec2<u32>>;
var<storage, read_write> ranks: array<vec2<u32>>;

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    if params.wants_ranks {
        ranks[group * WORKGROUP_SIZE + thread] = words[thread];
    }
    let bit = 1u << (thread % 32u);
    for (var index = thread; index < 32u * WORKGROUP_SIZE; index += WORKGROUP_SIZE) {
        let word = words[index / 32u];
        if (word.x & bit) != 0u {
            let place = word.y + countOneBits(word.x & (bit - 1u));
            let bin = group * 32u * WORKGROUP_SIZE + index;
            let integer = bits64_add(vec2(params.least_low, params.least_high), vec2(bin, 0u));
            values_store(place, T_from_words(integer{{ ".x" if T.itemsize < 8 }}));
            if params.wants_counts {
                counts[place] = table[bin];
            }
        }
    }
}
