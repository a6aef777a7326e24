// Stores, in order, the elements of a fused operand whose bits mark.wgsl has set. The others are never read.
// If it `expands`, it does the reverse: the operand's elements go, in order, to the marked places of a line.

# if expands
struct Params { offset: u32, stride: i32 }
# endif

# include "fused/operand.wgsl"
# include "scan/marked.wgsl"

var<storage, read_write> out: Elements<T>;

// An element has one index among all that the mask covers, and one among those that it marks.
fn load_element(among_all: u32, among_marked: u32) -> T {
    return element(row(0u), {{ "among_marked" if expands else "among_all" }});
}

fn store_element(among_all: u32, among_marked: u32, value: T) {
    out_store({{ "params.offset + among_all * bitcast<u32>(params.stride)" if expands else "among_marked" }}, value);
}

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    if is_sparse() {
        for (var word = words[thread]; word.x != 0u; word = vec2(word.x & (word.x - 1u), word.y + 1u)) {
            let index = (group * WORKGROUP_SIZE + thread) * 32u + firstTrailingBit(word.x);
            store_element(index, word.y, load_element(index, word.y));
        }
        return;
    }
    let bit = 1u << (thread % 32u);
    for (var first = thread; first < 32u * WORKGROUP_SIZE; first += {{ turns }}u * WORKGROUP_SIZE) {
        # for turn in range(turns)
        let word{{ turn }} = words[first / 32u + {{ 8 * turn }}u];
        let index{{ turn }} = (group * 32u + {{ turn }}u) * WORKGROUP_SIZE + first;
        let rank{{ turn }} = word{{ turn }}.y + countOneBits(word{{ turn }}.x & (bit - 1u));
        var value{{ turn }} = T(0);
        if (word{{ turn }}.x & bit) != 0u {
            value{{ turn }} = load_element(index{{ turn }}, rank{{ turn }});
        }
        # endfor
        # for turn in range(turns)
        if (word{{ turn }}.x & bit) != 0u {
            store_element(index{{ turn }}, rank{{ turn }}, value{{ turn }});
        }
        # endfor
    }
}
