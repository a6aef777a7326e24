// Joins the nodes of a word with those that they touch in earlier words. There are `outer` axes before the last.

# include "ndimage/forest_climb.wgsl"
struct Params {
    links: u32,
    # for axis in range(outer)
    extent{{ axis }}: u32,
    # endfor
}

// For each link, a step of -1, 0 or 1 along each axis.
var<storage, read> links: array<i32>;

fn join(one: u32, other: u32) {
    var pair = vec2(one, other);
    while takes_step() {
        pair = vec2(root_of(pair.x), root_of(pair.y));
        let low = min(pair.x, pair.y);
        let high = max(pair.x, pair.y);
        if low == high {
            break;
        }
        // If another thread gave `high` a parent meanwhile, that parent is still to be joined.
        pair = vec2(atomicMin(&parents[high], low), low);
        if pair.x == high {
            break;
        }
    }
}

fn node_at(row: u32, column: u32) -> u32 {
    return row * params.width + column - distance_to_start(bits[row * params.words_in_row + column / 32u], column % 32u);
}

// A row's word, moved so that each bit shows the element `step` further on.
fn word_beside(row: u32, word_in_row: u32, step: i32) -> u32 {
    let index = row * params.words_in_row + word_in_row;
    var word = select(bits[index], select(bits[index] >> 1u, bits[index] << 1u, step < 0), step != 0);
    if step < 0 && word_in_row > 0u {
        word |= bits[index - 1u] >> 31u;
    } else if step > 0 && word_in_row + 1u < params.words_in_row {
        word |= bits[index + 1u] << 31u;
    }
    return word;
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.words || bits[index] == 0u {
        return;
    }
    let row = index / params.words_in_row;
    let word_in_row = index - row * params.words_in_row;
    for (var link = 0u; link < params.links; link++) {
        var other_row = row;
        var exists = true;
        var stride = 1u;
        # for axis in range(outer) | reverse
        {
            let step = bitcast<u32>(links[{{ outer + 1 }}u * link + {{ axis }}u]);
            exists &= row / stride % params.extent{{ axis }} + step < params.extent{{ axis }};
            other_row += step * stride;
            stride *= params.extent{{ axis }};
        }
        # endfor
        if !exists {
            continue;
        }
        let step = links[{{ outer + 1 }}u * link + {{ outer }}u];
        // One contact serves for a run of them, and along a row only the word's first bit meets another node.
        var contacts = node_starts(bits[index] & word_beside(other_row, word_in_row, step));
        for (contacts &= select(0xffffffffu, 1u, other_row == row); contacts != 0u; contacts &= contacts - 1u) {
            let column = 32u * word_in_row + countTrailingZeros(contacts);
            join(node_at(row, column), node_at(other_row, column + bitcast<u32>(step)));
        }
    }
}
