// Combines a term for each element of a fused operand, its bin, into `words` of that bin's entry in a table.
// The operand's last leaf walks the terms. A bin past the table is skipped.
//
// A workgroup takes `span` tiles, and keeps slots of its own, so that a common bin is not one queue for the whole GPU.
// If bins are few each has several slots. If they are many, a slot belongs to the first bin that asks for it.

struct Params {
    // 0 if a bin of -1 is no fault.
    fault_code: u32,
    count: u32,
    span: u32,
    bins: u32,
    // The words of an entry, and which is the first of this stage.
    pitch: u32, first_word: u32,
    // The logarithm of the number of slots for each bin.
    spread: u32,
    headroom: u32,
}

# include "fused/operand.wgsl"

# set second = stage in ("rest", "fixed")
# if stage != "count"
# include "bins/entries.wgsl"
var<storage, read> terms: Elements<T>;
# endif
# if second
// The table again: its first stage no longer changes, and plain loads are cached.
var<storage, read> settled: array<u32>;
# endif
var<storage, read_write> table: array<atomic<u32>>;
var<storage, read_write> fault: array<u32>;

const WORKGROUP_SIZE = 256u;
const SLOTS = {{ slots }}u;

alias Entry = {{ words_type(4 * words) }};

// The bin that a slot belongs to, plus 1.
var<workgroup> owners: array<atomic<u32>, SLOTS>;
var<workgroup> held: array<atomic<u32>, {{ words }}u * SLOTS>;

fn entry_of(start: Row, index: u32, bin: u32) -> Entry {
    # if stage == "count"
    return 1u;
    # else
    let term = terms_load(address{{ operand.leaves | length - 1 }}(start, index));
    # if second
    let first = settled[min(bin, params.bins - 1u) * params.pitch];
    # endif
    # if stage == "scale"
    return scale_of(term);
    # elif stage == "fixed"
    return to_fixed(term, first).{{ "xyzw"[-words:] }};
    # elif stage == "rest"
    return select(0u, encode(term).x, encode(term).y == first);
    # else
    return encode(term){{ ".y" if stage == "top" and T.itemsize == 8 }};
    # endif
    # endif
}

# set atomic = {"count": "Add", "sum": "Add", "fixed": "Add", "or": "Or", "xor": "Xor"}.get(stage, "Max")
# for name, gap in (("table", "1u"), ("held", "SLOTS"))
fn combine_in_{{ name }}(at: u32, entry: Entry) {
    var carry = 0u;
    # for k in range(words)
    {
        let word = entry{{ "[%d]" % k if words > 1 }} + carry;
        carry = u32(word < carry);
        if word != 0u {
            # if atomic == "Add" and not loop.last
            carry = u32(atomicAdd(&{{ name }}[at + {{ k }}u * {{ gap }}], word) > ~word);
            # else
            atomic{{ atomic }}(&{{ name }}[at + {{ k }}u * {{ gap }}], word);
            # endif
        }
    }
    # endfor
}
# endfor

fn held_in(slot: u32) -> Entry {
    return Entry(
        # for k in range(words)
        atomicLoad(&held[slot + {{ k }}u * SLOTS]),
        # endfor
    );
}

fn deposit(bin: u32, entry: Entry, thread: u32) {
    let slot = ((bin << params.spread) | (thread & ((1u << params.spread) - 1u))) % SLOTS;
    var owner = bin + 1u;
    if params.bins > SLOTS {
        owner = atomicLoad(&owners[slot]);
        if owner == 0u {
            let attempt = atomicCompareExchangeWeak(&owners[slot], 0u, bin + 1u);
            owner = select(attempt.old_value, bin + 1u, attempt.exchanged);
        }
    }
    if owner == bin + 1u {
        combine_in_held(slot, entry);
    } else {
        combine_in_table(bin * params.pitch + params.first_word, entry);
    }
}

fn run(group: u32, thread: u32) {
    let used = min(params.bins << params.spread, SLOTS);
    for (var first = 0u; first < used; first += WORKGROUP_SIZE) {
        let slot = first + thread;
        atomicStore(&owners[slot], 0u);
        # for k in range(words)
        atomicStore(&held[slot + {{ k }}u * SLOTS], 0u);
        # endfor
    }
    workgroupBarrier();

    let start = row(0u);
    let last = params.count - 1u;
    for (var tile = group * params.span; tile < (group + 1u) * params.span; tile++) {
        # for turn in range(turns)
        let index{{ turn }} = (tile * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
        let bin{{ turn }} = bitcast<u32>(element(start, min(index{{ turn }}, last)));
        let entry{{ turn }} = entry_of(start, min(index{{ turn }}, last), bin{{ turn }});
        # endfor
        # for turn in range(turns)
        if bin{{ turn }} >= params.bins {
            if params.fault_code != 0u {
                fault[params.fault_code % arrayLength(&fault)] = params.fault_code;
            }
        } else if index{{ turn }} <= last {
            deposit(bin{{ turn }}, entry{{ turn }}, thread);
        }
        # endfor
    }
    workgroupBarrier();

    // A bin's slots are joined in its first one, and then that goes to the table.
    let others = (1u << params.spread) - 1u;
    for (var first = 0u; first < select(used, 0u, others == 0u); first += WORKGROUP_SIZE) {
        let slot = first + thread;
        if slot < used && (slot & others) != 0u {
            combine_in_held(slot & ~others, held_in(slot));
        }
    }
    workgroupBarrier();
    for (var index = thread; index < (used >> params.spread); index += WORKGROUP_SIZE) {
        let bin = select(index, atomicLoad(&owners[index]) - 1u, params.bins > SLOTS);
        combine_in_table(bin * params.pitch + params.first_word, held_in(index << params.spread));
    }
}
