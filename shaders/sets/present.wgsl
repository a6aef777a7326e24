// Sets the bit of each bin that a fused operand names. A workgroup gathers the first words in its own memory.

struct Params { count: u32, span: u32, words: u32, is_crowded: bool }

# include "fused/operand.wgsl"
# include "bins/labels.wgsl"

var<storage, read_write> bits: array<atomic<u32>>;

const WORKGROUP_SIZE = 256u;
const HELD = 2048u;

var<workgroup> held: array<atomic<u32>, HELD>;

// Where most bits are set already, a load spares the queue for a word.
fn note(bin: u32) {
    let word = bin / 32u;
    let bit = 1u << (bin % 32u);
    if word < HELD {
        if (atomicLoad(&held[word]) & bit) == 0u {
            atomicOr(&held[word], bit);
        }
    } else if !params.is_crowded || (atomicLoad(&bits[word]) & bit) == 0u {
        atomicOr(&bits[word], bit);
    }
}

fn run(group: u32, thread: u32) {
    let used = min(params.words, HELD);
    for (var first = 0u; first < used; first += WORKGROUP_SIZE) {
        atomicStore(&held[first + thread], 0u);
    }
    workgroupBarrier();
    let start = row(0u);
    let last = params.count - 1u;
    for (var tile = group * params.span; tile < (group + 1u) * params.span; tile++) {
        let first = min((tile * WORKGROUP_SIZE + thread) * 4u, last & ~3u);
        let labels = elements(start, first, last);
        # for k in range(4)
        if first + {{ k }}u <= last {
            note(bin_of(labels[{{ k }}]));
        }
        # endfor
    }
    workgroupBarrier();
    for (var word = thread; word < used; word += WORKGROUP_SIZE) {
        let found = atomicLoad(&held[word]);
        if (found & ~atomicLoad(&bits[word])) != 0u {
            atomicOr(&bits[word], found);
        }
    }
}
