// Copies rows from the addresses that a fused operand gives. The operand's last leaf walks the source's other axes.
// Elements are only moved, so they are raw bits, `nbytes` at a time.

struct Params {
    // 0 if the indices are known to be in range.
    fault_code: u32,
    count: u32,
    length: u32, magic: u32, shift: u32,
}

# include "fused/operand.wgsl"

# set packed = nbytes < 4
alias Bits = {{ words_type(nbytes) }};

var<storage, read> source: array<Bits>;
var<storage, read_write> out: array<Bits>;
var<storage, read_write> fault: array<u32>;

const WORKGROUP_SIZE = 256u;

var<private> missed: bool;

fn fetch(index: u32) -> Bits {
    let outer = divide_index(index, params.magic, params.shift);
    let start = row(outer);
    let address = element(start, 0u);
    missed |= address < 0;
    // Without a branch, so that a thread's loads overlap. The source is not empty, so its buffer has an element 0.
    let place = select(u32(address) + address{{ operand.leaves | length - 1 }}(start, index - outer * params.length), 0u, address < 0);
    # if packed
    let bits = extractBits(source[place / {{ 4 // nbytes }}u], place % {{ 4 // nbytes }}u * {{ 8 * nbytes }}u, {{ 8 * nbytes }}u);
    # else
    let bits = source[place];
    # endif
    return select(bits, Bits(), address < 0);
}

fn run(group: u32, thread: u32) {
    missed = false;
    let last = params.count - 1u;
    # if packed
    let word = group * WORKGROUP_SIZE + thread;
    if word * {{ turns }}u <= last {
        out[word] = 0u
        # for turn in range(turns)
            | (fetch(min(word * {{ turns }}u + {{ turn }}u, last)) << {{ 8 * nbytes * turn }}u)
        # endfor
        ;
    }
    # else
    # for turn in range(turns)
    let index{{ turn }} = (group * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
    let bits{{ turn }} = fetch(min(index{{ turn }}, last));
    # endfor
    # for turn in range(turns)
    if index{{ turn }} <= last {
        out[index{{ turn }}] = bits{{ turn }};
    }
    # endfor
    # endif
    if missed && params.fault_code != 0u {
        fault[params.fault_code % arrayLength(&fault)] = params.fault_code;
    }
}
