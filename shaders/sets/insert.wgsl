// Enters each member in a table of zeros, unless an equal one is there.

struct Params { count: u32 }

# include "sets/hashing.wgsl"

var<storage, read_write> table: array<atomic<u32>>;

fn run(group: u32, thread: u32) {
    let position = group * WORKGROUP_SIZE + thread;
    let member = member_at(min(position, params.count - 1u));
    let key = key_of(member);
    let hash = hash_of(key);
    var slot = hash.x;
    var pending = position < params.count && can_match(member);
    while pending {
        var entry = atomicLoad(&table[slot]);
        if entry == 0u {
            let attempt = atomicCompareExchangeWeak(&table[slot], 0u, hash.y | (position + 1u));
            pending = !attempt.exchanged;
            entry = attempt.old_value;
        }
        if entry != 0u {
            pending = !stands_for(entry, key, hash.y);
            slot = slot_after(slot);
        }
    }
}
