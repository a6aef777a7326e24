// One round of the scan over the states of a recursive filter's blocks. Each state gains those of the blocks that lie
// 1, 2, ... times `distance` before it, each times the matrix that carries a state so far.
//
// These products cancel as much as the filter amplifies errors, and the filter then amplifies what they leave. So
// they are summed in twice the precision. The buffers hold all the high parts, and then all the low ones.

struct Params {
    count: u32,
    size: u32, size_magic: u32, size_shift: u32,
    blocks: u32, blocks_magic: u32, blocks_shift: u32,
    distance: u32,
    first_power: u32,
    has_low_parts: bool,
}

var<storage, read> states: Elements<T>;
// Column by column, each entry as its high part and its low part.
var<storage, read> powers: Vectors<T, 2>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

fn state(index: u32) -> T_Pair {
    let low = states_load(index + select(0u, params.count, params.has_low_parts));
    return T_Pair(states_load(index), T_select(T(0), low, params.has_low_parts));
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let place = divide_index(index, params.size_magic, params.size_shift);
    let row = index - place * params.size;
    let block = place - divide_index(place, params.blocks_magic, params.blocks_shift) * params.blocks;

    var total = state(index);
    for (var back = 1u; back < {{ radix }}u && back * params.distance <= block; back++) {
        let first = (place - back * params.distance) * params.size;
        let power = (params.first_power + back - 1u) * params.size;
        for (var column = 0u; column < params.size; column++) {
            let earlier = state(first + column);
            let entry = powers_load(2u * ((power + column) * params.size + row));
            // An unstable filter's powers overflow, but it stays at rest until something reaches it.
            if !T_equal(earlier.high, T(0)) {
                let product = T_pair_product(T_Pair(entry[0], entry[1]), earlier);
                let sum = T_exact_sum(total.high, product.high);
                total = T_Pair(sum.high, T_add(total.low, T_add(sum.low, product.low)));
            }
        }
    }
    total = T_exact_sum(total.high, total.low);
    out_store(index, total.high);
    out_store(params.count + index, total.low);
}
