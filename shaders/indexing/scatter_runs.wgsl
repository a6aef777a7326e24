// As scatter.wgsl, for elements narrower than a word that go to the target in runs of `length` neighbours.
// A thread takes one word of a run, so only the ends of a run need to keep what is beside them.

struct Params {
    // 0 if the indices are known to be in range.
    fault_code: u32,
    count: u32,
    length: u32,
    // The most words that a run touches.
    words: u32, magic: u32, shift: u32,
}

# include "fused/operand.wgsl"

var<storage, read> addresses: array<i32>;
var<storage, read_write> out: array<atomic<u32>>;
var<storage, read_write> fault: array<u32>;

const WORKGROUP_SIZE = 256u;
const PER_WORD = {{ 4 // T.itemsize }}u;

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let outer = divide_index(index, params.magic, params.shift);
    let start = row(outer);
    let at = addresses[address{{ operand.leaves | length - 2 }}(start, 0u)];
    if at == -1 && params.fault_code != 0u {
        fault[params.fault_code % arrayLength(&fault)] = params.fault_code;
    }
    let first = u32(at) + address{{ operand.leaves | length - 1 }}(start, 0u);
    let word = first / PER_WORD + index - outer * params.words;
    var bits = 0u;
    var mask = 0u;
    # for k in range(4 // T.itemsize)
    let column{{ k }} = word * PER_WORD + {{ k }}u - first;
    bits |= T_to_words(element(start, min(column{{ k }}, params.length - 1u))) << {{ 8 * T.itemsize * k }}u;
    mask |= select(0u, {{ (256 ** T.itemsize - 1) * 256 ** (T.itemsize * k) }}u, at >= 0 && column{{ k }} < params.length);
    # endfor
    if mask == 0xffffffffu {
        atomicStore(&out[word], bits);
    } else if mask != 0u {
        atomicAnd(&out[word], bits | ~mask);
        atomicOr(&out[word], bits & mask);
    }
}
