// Finds the keys of up to four ranks in each row, a byte at a time from the top.
//
// Each launch first settles one more byte of each key from the counts of the launch before. Then it counts the next
// byte of the keys that begin in the same way, or, if there is none left, stores the values.

struct Params {
    length: u32, blocks: u32, span: u32, offset: u32, flip: u32, top_flip: u32,
    ranks: u32, rank0: u32, rank1: u32, rank2: u32, rank3: u32,
    step: u32,
}

# include "sort/key.wgsl"

var<storage, read> source: Elements<T>;
// A record for each row and step, all zero at first: the counts for each rank, and then what is known of its key.
var<storage, read_write> records: array<atomic<u32>>;
var<storage, read_write> out: Elements<O>;

const WORKGROUP_SIZE = 256u;
const BYTES = {{ T.itemsize }}u;
const KNOWN = 4u * 256u;
const RECORD = {{ record }}u;
alias Counts = vec4<u32>;

# include "scan/threads.wgsl"

var<workgroup> histograms: array<atomic<u32>, KNOWN>;
// For each rank: the two words of its key so far, and its rank among the keys that begin so.
var<workgroup> known: array<vec3<u32>, 4>;

// The first rank whose key begins as this one's does. Only that one is counted.
fn leader_of(rank: u32) -> u32 {
    var leader = rank;
    # for k in (2, 1, 0)
    leader = select(leader, {{ k }}u, {{ k }}u < rank && all(known[{{ k }}].xy == known[rank].xy));
    # endfor
    return leader;
}

fn settle(record: u32, thread: u32) {
    let own = vec4(
        # for k in range(4)
        atomicLoad(&records[record + leader_of({{ k }}u) * 256u + thread]),
        # endfor
    );
    let wanted = vec4(known[0].z, known[1].z, known[2].z, known[3].z);
    let before = sum_through(thread, own) - own;
    let byte = BYTES - params.step;
    let bits = thread << (byte % 4u * 8u);
    # for k in range(4)
    if wanted[{{ k }}] - before[{{ k }}] < own[{{ k }}] {
        known[{{ k }}] = vec3(known[{{ k }}].xy | select(vec2(bits, 0u), vec2(0u, bits), byte >= 4u), wanted[{{ k }}] - before[{{ k }}]);
    }
    # endfor
}

// Both zeros come back as +0, and every NaN as the same one.
fn value_of(key: Key) -> T {
    # if T.kind == "f"
    let middle = U({{ 2 ** (8 * T.itemsize - 1) }});
    let distance = U_subtract(U_from_words(key), middle);
    let negative = U_less(U_from_words(key), middle);
    return T_flip_sign(T_from_bits(U_select(distance, U_negative(distance), negative)), negative);
    # else
    return T_from_words(key ^ Key({{ "params.flip, " if T.itemsize == 8 }}params.top_flip));
    # endif
}

# set key_words = "xy" if T.itemsize == 8 else "x"
fn run(group: u32, thread: u32) {
    let outer = group / params.blocks;
    let block = group % params.blocks;
    let record = (outer * BYTES + params.step) * RECORD;
    if thread < 4u {
        var state = vec3(0u, 0u, vec4(params.rank0, params.rank1, params.rank2, params.rank3)[thread]);
        if params.step > 0u {
            let at = record - RECORD + KNOWN + 3u * thread;
            state = vec3(atomicLoad(&records[at]), atomicLoad(&records[at + 1u]), atomicLoad(&records[at + 2u]));
        }
        known[thread] = state;
    }
    # for k in range(4)
    atomicStore(&histograms[{{ k }}u * 256u + thread], 0u);
    # endfor
    workgroupBarrier();
    if params.step > 0u {
        settle(record - RECORD, thread);
    }
    workgroupBarrier();
    if params.step == BYTES {
        if thread < params.ranks {
            out_store(outer * params.ranks + thread, O_from_T(value_of(known[thread].{{ key_words }})));
        }
        return;
    }
    if block == 0u && thread < 4u {
        # for word in range(3)
        atomicStore(&records[record + KNOWN + 3u * thread + {{ word }}u], known[thread][{{ word }}]);
        # endfor
    }

    let byte = BYTES - 1u - params.step;
    let settled = select(bits64_shift_left(vec2(0xffffffffu), (8u * byte + 8u) % 64u), vec2(0u), params.step == 0u).{{ key_words }};
    # for k in range(4)
    let leads{{ k }} = leader_of({{ k }}u) == {{ k }}u;
    let start{{ k }} = known[{{ k }}].{{ key_words }};
    # endfor
    let first = params.offset + outer * params.length;
    for (var tile = block * params.span; tile < (block + 1u) * params.span; tile++) {
        # for turn in range(turns)
        let column{{ turn }} = (tile * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
        let key{{ turn }} = key_of(source_load(first + min(column{{ turn }}, params.length - 1u)));
        # endfor
        # for turn in range(turns)
        var rank{{ turn }} = 4u;
        # for k in range(4)
        rank{{ turn }} = select(rank{{ turn }}, {{ k }}u, leads{{ k }} & all((key{{ turn }} & settled) == start{{ k }}));
        # endfor
        if rank{{ turn }} < 4u && column{{ turn }} < params.length {
            atomicAdd(&histograms[rank{{ turn }} * 256u + key_byte(key{{ turn }}, byte)], 1u);
        }
        # endfor
    }
    workgroupBarrier();
    for (var entry = thread; entry < KNOWN; entry += WORKGROUP_SIZE) {
        let count = atomicLoad(&histograms[entry]);
        if count != 0u {
            atomicAdd(&records[record + entry], count);
        }
    }
}
