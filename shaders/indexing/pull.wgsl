// Gives each unit of a target what the index that latest.wgsl has recorded for it selects of a source, which the
// operand walks. Narrow units lie side by side, and a thread takes a word of them.

struct Params { lowest: u32, slots: u32, granule: u32, joined: u32 }

# include "fused/operand.wgsl"
# include "indexing/units.wgsl"

var<storage, read> table: array<u32>;
var<storage, read> source: array<Bits>;
# include "indexing/out.wgsl"

const WORKGROUP_SIZE = 256u;

fn run(group: u32, thread: u32) {
    # if nbytes < 4
    let word = (params.lowest >> params.joined) / PER_WORD + group * WORKGROUP_SIZE + thread;
    # endif
    # for turn in range(turns)
    # if nbytes < 4
    let slot{{ turn }} = word * PER_WORD + {{ turn }}u - (params.lowest >> params.joined);
    # else
    let slot{{ turn }} = (group * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
    # endif
    let latest{{ turn }} = select(0u, table[min(slot{{ turn }}, params.slots - 1u)], slot{{ turn }} < params.slots);
    # endfor
    # for turn in range(turns)
    let value{{ turn }} = unit_at(address0(row(0u), max(latest{{ turn }}, 1u) - 1u) >> params.joined);
    # endfor
    # if nbytes < 4
    var bits = 0u;
    var mask = 0u;
    # for turn in range(turns)
    bits |= value{{ turn }} << {{ 8 * nbytes * turn }}u;
    mask |= select(0u, {{ (256 ** nbytes - 1) * 256 ** (nbytes * turn) }}u, latest{{ turn }} != 0u);
    # endfor
    store_under(mask, word, bits);
    # else
    # for turn in range(turns)
    if latest{{ turn }} != 0u {
        out[(params.lowest + slot{{ turn }} * params.granule) >> params.joined] = value{{ turn }};
    }
    # endfor
    # endif
}
