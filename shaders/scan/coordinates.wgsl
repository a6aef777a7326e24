// Stores, in order, the positions of the bits that mark.wgsl has set, along some neighbouring `axes` of the mask.

struct Params {
    inner: u32, inner_magic: u32, inner_shift: u32,
    # for axis in range(axes)
    extent{{ axis }}: u32, extent{{ axis }}_magic: u32, extent{{ axis }}_shift: u32,
    # endfor
}

# include "scan/marked.wgsl"

// From the fastest axis on. `inner` is its stride.
# for axis in range(axes)
var<storage, read_write> out{{ axis }}: Elements<T>;
# endfor

fn store_position(place: u32, index: u32) {
    let rest0 = divide_index(index, params.inner_magic, params.inner_shift);
    # for axis in range(axes)
    let rest{{ axis + 1 }} = divide_index(rest{{ axis }}, params.extent{{ axis }}_magic, params.extent{{ axis }}_shift);
    out{{ axis }}_store(place, T_from_uint32(rest{{ axis }} - rest{{ axis + 1 }} * params.extent{{ axis }}));
    # endfor
}

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    let first = group * 32u * WORKGROUP_SIZE;
    if is_sparse() {
        for (var word = words[thread]; word.x != 0u; word = vec2(word.x & (word.x - 1u), word.y + 1u)) {
            store_position(word.y, first + 32u * thread + firstTrailingBit(word.x));
        }
        return;
    }
    let bit = 1u << (thread % 32u);
    for (var index = thread; index < 32u * WORKGROUP_SIZE; index += WORKGROUP_SIZE) {
        let word = words[index / 32u];
        if (word.x & bit) != 0u {
            store_position(word.y + countOneBits(word.x & (bit - 1u)), first + index);
        }
    }
}
