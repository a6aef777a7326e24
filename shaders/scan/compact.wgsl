// Stores, in order, the elements of a fused operand whose bits mark.wgsl has set. The others are never read.
// If it `expands`, it does the reverse: the operand's elements go, in order, to the marked places of a line.

# if expands
struct Params { offset: u32, stride: i32 }
# endif

# include "fused/operand.wgsl"
# include "scan/marked.wgsl"

var<storage, read_write> out: Elements<T>;

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    let start = row(0u);
    let bit = 1u << (thread % 32u);
    for (var first = thread; first < 32u * WORKGROUP_SIZE; first += {{ turns }}u * WORKGROUP_SIZE) {
        # for turn in range(turns)
        let word{{ turn }} = words[first / 32u + {{ 8 * turn }}u];
        let marked{{ turn }} = (group * 32u + {{ turn }}u) * WORKGROUP_SIZE + first;
        let packed{{ turn }} = word{{ turn }}.y + countOneBits(word{{ turn }}.x & (bit - 1u));
        var value{{ turn }} = T(0);
        if (word{{ turn }}.x & bit) != 0u {
            value{{ turn }} = element(start, {{ "packed" if expands else "marked" }}{{ turn }});
        }
        # endfor
        # for turn in range(turns)
        if (word{{ turn }}.x & bit) != 0u {
            # if expands
            out_store(params.offset + marked{{ turn }} * bitcast<u32>(params.stride), value{{ turn }});
            # else
            out_store(packed{{ turn }}, value{{ turn }});
            # endif
        }
        # endfor
    }
}
