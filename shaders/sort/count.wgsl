// The first step of a radix pass. A workgroup takes a block of `span` tiles of one row. After each tile it records
// how often each value of the key's `byte` has occurred in the block.
//
// Pass 1 also finds which pairs of bytes vary at all. The two passes of any later pair that does not are skipped.

struct Params { length: u32, tiles: u32, span: u32, blocks: u32, byte: u32, offset: u32, flip: u32, top_flip: u32 }

# include "sort/key.wgsl"

var<storage, read> source: Elements<T>;
var<storage, read_write> counts: array<u32>;
var<storage, read_write> varying_pairs: array<atomic<u32>>;

const WORKGROUP_SIZE = 256u;
const TILE = {{ items }}u * WORKGROUP_SIZE;
// Several histograms, each starting in another bank, so that a common digit is not one queue.
const COPIES = {{ copies }}u;
const PITCH = 257u;

var<workgroup> histograms: array<atomic<u32>, COPIES * PITCH>;
var<workgroup> pairs_seen: atomic<u32>;
var<workgroup> skipped: u32;

fn run(group: u32, thread: u32) {
    if thread == 0u {
        if params.byte == 0u && group == 0u {
            atomicStore(&varying_pairs[0], 1u);
        }
        skipped = u32(params.byte >= 2u && (atomicLoad(&varying_pairs[0]) & (1u << (params.byte / 2u))) == 0u);
        atomicStore(&pairs_seen, 0u);
    }
    for (var copy = 0u; copy < COPIES; copy++) {
        atomicStore(&histograms[copy * PITCH + thread], 0u);
    }
    if workgroupUniformLoad(&skipped) != 0u {
        return;
    }

    let outer = group / params.blocks;
    let first = params.offset + outer * params.length;
    let first_tile = group % params.blocks * params.span;
    let own = thread % COPIES * PITCH;
    let reference = key_of(source_load(first));
    var differences = Key();
    for (var tile = first_tile; tile < min(first_tile + params.span, params.tiles); tile++) {
        let column = tile * TILE + thread;
        # for k in range(items)
        let key{{ k }} = key_of(source_load(first + min(column + {{ k }}u * WORKGROUP_SIZE, params.length - 1u)));
        # endfor
        workgroupBarrier();
        # for k in range(items)
        differences |= key{{ k }} ^ reference;
        if column + {{ k }}u * WORKGROUP_SIZE < params.length {
            atomicAdd(&histograms[own + key_byte(key{{ k }}, params.byte)], 1u);
        }
        # endfor
        workgroupBarrier();
        var count = 0u;
        # for copy in range(copies)
        count += atomicLoad(&histograms[{{ copy }}u * PITCH + thread]);
        # endfor
        counts[(outer * params.tiles + tile) * 256u + thread] = count;
    }

    if params.byte == 1u {
        var pairs = 0u;
        # for pair in range(1, T.itemsize // 2)
        pairs |= select(0u, {{ 2 ** pair }}u, (key_byte(differences, {{ 2 * pair }}u) | key_byte(differences, {{ 2 * pair + 1 }}u)) != 0u);
        # endfor
        atomicOr(&pairs_seen, pairs);
        workgroupBarrier();
        if thread == 0u {
            atomicOr(&varying_pairs[0], atomicLoad(&pairs_seen));
        }
    }
}
