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

fn run(group: u32, thread: u32) {
    load_words(group, thread);
    let bit = 1u << (thread % 32u);
    for (var index = thread; index < 32u * WORKGROUP_SIZE; index += WORKGROUP_SIZE) {
        let word = words[index / 32u];
        if (word.x & bit) != 0u {
            let place = word.y + countOneBits(word.x & (bit - 1u));
            let rest0 = divide_index(group * 32u * WORKGROUP_SIZE + index, params.inner_magic, params.inner_shift);
            # for axis in range(axes)
            let rest{{ axis + 1 }} = divide_index(rest{{ axis }}, params.extent{{ axis }}_magic, params.extent{{ axis }}_shift);
            out{{ axis }}_store(place, T_from_uint32(rest{{ axis }} - rest{{ axis + 1 }} * params.extent{{ axis }}));
            # endfor
        }
    }
}
