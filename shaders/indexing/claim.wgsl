// Stores the addresses that a fused operand points to, and clears `table`. Then, in a second launch unless one workgroup
// does it all:
//
// Among equal addresses, sets the top bit of all but the last. Each address has a slot in `table`, which starts as
// zeros and keeps the latest position that has claimed it, plus 1. Whoever is the earlier in a meeting has lost, so the
// outcome does not depend on the order of the threads.

struct Params {
    lowest: u32,
    prepares: bool, claims: bool,
    slots: u32,
    // If not 0, address `lowest + granule * k` has slot k. If 0, addresses are hashed.
    granule: u32,
    // For each thread: addresses, and slots to clear.
    span: u32, clears: u32,
}

# include "indexing/places.wgsl"

var<storage, read_write> addresses: array<atomic<u32>>;
var<storage, read_write> table: array<atomic<u32>>;

const LOST = 0x80000000u;

// The slot that `address` holds or has just taken, by linear probing.
fn hashed_slot(address: u32, claim: u32) -> u32 {
    var hash = (address ^ (address >> 15u)) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca77u;
    var slot = multiply_high(hash, params.slots);
    loop {
        let attempt = atomicCompareExchangeWeak(&table[slot], 0u, claim);
        if attempt.exchanged {
            break;
        }
        if attempt.old_value != 0u {
            if (atomicLoad(&addresses[attempt.old_value - 1u]) & ~LOST) == address {
                break;
            }
            slot = select(slot + 1u, 0u, slot + 1u == params.slots);
        }
    }
    return slot;
}

fn stake(launched: u32) {
    if launched >= params.count {
        return;
    }
    // Late positions go first, so that most repeats lose by a load, without queueing for the slot.
    let claim = params.count - launched;
    let address = atomicLoad(&addresses[claim - 1u]);
    if address >= LOST {
        return;
    }
    var slot = 0u;
    if params.granule != 0u {
        slot = (address - params.lowest) / params.granule;
    } else {
        slot = hashed_slot(address, claim);
    }
    var rival = atomicLoad(&table[slot]);
    if rival == claim {
        return;
    }
    if rival < claim {
        rival = atomicMax(&table[slot], claim);
    }
    if rival != 0u {
        atomicStore(&addresses[min(rival, claim) - 1u], address | LOST);
    }
}

fn run(group: u32, thread: u32) {
    let first = group * params.span * WORKGROUP_SIZE + thread;
    if params.prepares {
        for (var turn = 0u; turn < params.span; turn++) {
            let index = min(first + turn * WORKGROUP_SIZE, params.count - 1u);
            let start = row(index);
            let position = position_of(start);
            atomicStore(&addresses[index], select(place_of(start, position, 0u), 0xffffffffu, position < 0));
        }
        for (var turn = 0u; turn < params.clears; turn++) {
            let slot = (group * params.clears + turn) * WORKGROUP_SIZE + thread;
            if slot < params.slots {
                atomicStore(&table[slot], 0u);
            }
        }
    }
    storageBarrier();
    if params.claims {
        for (var turn = 0u; turn < params.span; turn++) {
            stake(first + turn * WORKGROUP_SIZE);
        }
    }
}
