// Finds roots. A thread that runs out of steps says so, and all run again on the shorter paths that it left.

# include "ndimage/forest.wgsl"
struct Params { most_steps: u32, round: u32 }

var<storage, read> bits: array<u32>;
var<storage, read_write> parents: array<atomic<u32>>;
var<storage, read_write> status: array<atomic<u32>>;

var<private> steps = 0u;

fn takes_step() -> bool {
    steps++;
    if steps > params.most_steps {
        atomicStore(&status[1], params.round);
    }
    return steps <= params.most_steps;
}

// Each node on the way is handed to its grandparent.
fn root_of(start: u32) -> u32 {
    var node = start;
    var parent = atomicLoad(&parents[node]);
    while parent != node {
        let grandparent = atomicLoad(&parents[parent]);
        if grandparent == parent || !takes_step() {
            break;
        }
        atomicMin(&parents[node], grandparent);
        node = parent;
        parent = grandparent;
    }
    return parent;
}
