// Turns the counts of a mask's tiles into running sums, in place. One workgroup does it, each thread taking `span`.

struct Params { tiles: u32, span: u32 }

var<storage, read_write> counts: array<u32>;

const WORKGROUP_SIZE = 256u;
alias Counts = u32;

# include "scan/threads.wgsl"

fn run(group: u32, thread: u32) {
    let first = thread * params.span;
    var own = 0u;
    for (var k = 0u; k < params.span; k++) {
        own += select(0u, counts[min(first + k, params.tiles - 1u)], first + k < params.tiles);
    }
    var sum = sum_through(thread, own) - own;
    for (var tile = first; tile < min(first + params.span, params.tiles); tile++) {
        sum += counts[tile];
        counts[tile] = sum;
    }
}
