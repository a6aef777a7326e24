// The bin of an integer of a fused operand: how far it lies above the least. Bin 2^31 and beyond are no table's.

struct Params { least_low: u32, least_high: u32 }

fn bin_of(label: {{ operand.dtype.name }}) -> u32 {
    # if operand.dtype.itemsize == 8
    let distance = bits64_subtract({{ operand.dtype.name }}_to_words(label), vec2(params.least_low, params.least_high));
    return select(0xffffffffu, distance.x, distance.y == 0u);
    # else
    return uint32_from_{{ operand.dtype.name }}(label) - params.least_low;
    # endif
}
