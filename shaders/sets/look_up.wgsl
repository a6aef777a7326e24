// Whether each element of a fused operand is in the table that insert.wgsl has filled. A thread writes four bools.

struct Params { count: u32, inverts: bool }

# include "fused/operand.wgsl"
# include "sets/hashing.wgsl"

var<storage, read> table: array<u32>;
var<storage, read_write> out: array<u32>;

fn is_entered(key: Key, hash: vec2<u32>, first_entry: u32) -> bool {
    var slot = hash.x;
    var entry = first_entry;
    while entry != 0u && !stands_for(entry, key, hash.y) {
        slot = slot_after(slot);
        entry = table[slot];
    }
    return entry != 0u;
}

fn run(group: u32, thread: u32) {
    let word = group * WORKGROUP_SIZE + thread;
    if 4u * word >= params.count {
        return;
    }
    let needles = elements(row(0u), 4u * word, params.count - 1u);
    # for k in range(4)
    let key{{ k }} = key_of(T_from_S(needles[{{ k }}]));
    let hash{{ k }} = hash_of(key{{ k }});
    let entry{{ k }} = table[hash{{ k }}.x];
    # endfor
    out[word] = 0u
    # for k in range(4)
        | (u32(is_entered(key{{ k }}, hash{{ k }}, entry{{ k }}) != params.inverts) << {{ 8 * k }}u)
    # endfor
    ;
}
