// Records, for each address that a fused operand points to, the latest index that does, plus 1. Address
// `lowest + granule * k` has slot k of `table`, which starts as zeros.

struct Params {
    lowest: u32, granule_magic: u32, granule_shift: u32,
    // Whether most indices must be repeats, which then lose by a load, without queueing for the slot.
    is_crowded: bool,
}

# include "indexing/places.wgsl"

var<storage, read_write> table: array<atomic<u32>>;
# include "indexing/fault.wgsl"

const NOWHERE = 0xffffffffu;

var<workgroup> slots: array<u32, {{ turns }}u * WORKGROUP_SIZE + 1u>;

fn slot_of(index: u32) -> u32 {
    let start = row(index);
    let position = position_of(start);
    let slot = divide_index(place_of(start, position, 0u) - params.lowest, params.granule_magic, params.granule_shift);
    return select(slot, NOWHERE, position < 0);
}

fn run(launched: u32, thread: u32) {
    // Late indices go first.
    let first = (params.groups - 1u - launched) * {{ turns }}u * WORKGROUP_SIZE + thread;
    # for turn in range(turns)
    let index{{ turn }} = first + {{ turn }}u * WORKGROUP_SIZE;
    let slot{{ turn }} = slot_of(min(index{{ turn }}, params.count - 1u));
    # endfor
    # for turn in range(turns)
    slots[thread + {{ turn }}u * WORKGROUP_SIZE] = select(NOWHERE, slot{{ turn }}, index{{ turn }} < params.count);
    # endfor
    if thread == 0u {
        slots[{{ turns }}u * WORKGROUP_SIZE] = NOWHERE;
    }
    workgroupBarrier();
    # for turn in range(turns)
    // Of a run of equal indices, only the last has to ask.
    if index{{ turn }} < params.count && slot{{ turn }} != NOWHERE && slot{{ turn }} != slots[thread + {{ turn }}u * WORKGROUP_SIZE + 1u] {
        if !params.is_crowded || atomicLoad(&table[slot{{ turn }}]) <= index{{ turn }} {
            atomicMax(&table[slot{{ turn }}], index{{ turn }} + 1u);
        }
    }
    # endfor
    report_if(false{% for turn in range(turns) %} | (slot{{ turn }} == NOWHERE){% endfor %});
}
