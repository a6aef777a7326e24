// The first step of a radix pass. A workgroup takes a block of one row. After each tile it records how often each
// digit has occurred in the block.

# include "sort/params.wgsl"
# include "sort/digit.wgsl"

var<storage, read_write> counts: array<u32>;

const WORKGROUP_SIZE = 256u;
const TILE = {{ items }}u * WORKGROUP_SIZE;
// Several histograms, each starting in another bank, so that a common digit is not one queue.
const COPIES = {{ copies }}u;
const PITCH = 257u;

var<workgroup> histograms: array<atomic<u32>, COPIES * PITCH>;

fn run(group: u32, thread: u32) {
    if params.step < first_step() {
        return;
    }
    for (var copy = 0u; copy < COPIES; copy++) {
        atomicStore(&histograms[copy * PITCH + thread], 0u);
    }

    let outer = group / params.blocks;
    let first_tile = group % params.blocks * params.span;
    let own = thread % COPIES * PITCH;
    let rule = rule_for(outer);
    for (var tile = first_tile; tile < min(first_tile + params.span, params.tiles); tile++) {
        let first = outer * params.length + tile * TILE;
        let size = min(TILE, params.length - tile * TILE);
        # include "sort/load_tile.wgsl"
        workgroupBarrier();
        # for k in range(items)
        if thread + {{ k }}u * WORKGROUP_SIZE < size {
            atomicAdd(&histograms[own + digit_of(key_of(T_from_words(words{{ k }})), rule)], 1u);
        }
        # endfor
        workgroupBarrier();
        var count = 0u;
        # for copy in range(copies)
        count += atomicLoad(&histograms[{{ copy }}u * PITCH + thread]);
        # endfor
        counts[(outer * params.tiles + tile) * 256u + thread] = count;
    }
}
