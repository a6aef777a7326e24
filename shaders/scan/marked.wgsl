// Reads what mark.wgsl has written, a tile for each workgroup.

// Whether ends.wgsl has turned the tiles' counts into running sums.
struct Params { is_summed: bool }

var<storage, read> bits: array<u32>;
var<storage, read> tile_counts: array<u32>;

const WORKGROUP_SIZE = 256u;
alias Counts = vec2<u32>;

# include "scan/threads.wgsl"

// Each word of the tile, and how many bits are set before it in all.
var<workgroup> words: array<vec2<u32>, WORKGROUP_SIZE>;

fn load_words(group: u32, thread: u32) {
    let own = bits[group * WORKGROUP_SIZE + thread];
    var earlier = 0u;
    for (var first = select(0u, max(group, 1u) - 1u, params.is_summed); first < group; first += 4u * WORKGROUP_SIZE) {
        # for k in range(4)
        let tile{{ k }} = first + {{ k }}u * WORKGROUP_SIZE + thread;
        earlier += select(0u, tile_counts[min(tile{{ k }}, group)], tile{{ k }} < group);
        # endfor
    }
    let through = sum_through(thread, vec2(countOneBits(own), earlier));
    words[thread] = vec2(own, thread_sums[WORKGROUP_SIZE - 1u].y + through.x - countOneBits(own));
    workgroupBarrier();
}

// Whether so few of the loaded bits are set that each thread had better visit just those of its own word.
fn is_sparse() -> bool { return thread_sums[WORKGROUP_SIZE - 1u].x <= 2u * WORKGROUP_SIZE; }
