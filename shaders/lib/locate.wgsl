//! types: signed unsigned
// Turns a user's indices into an address, one axis at a time.

// `address` moved along an axis by `index`, which may count from the end. -1 if this index or an earlier one is out
// of range.
fn T_locate(index: T, extent: int32, stride: int32, address: int32) -> int32 {
    let low = int32_from_T(index);
    let position = low + select(0, extent, low < 0);
    var valid = address >= 0 && bitcast<u32>({{ "low" if T.kind == "u" else "position" }}) < bitcast<u32>(extent);
    # if T.itemsize == 8
    valid = valid && T_to_words(index).y == bitcast<u32>(low >> 31u);
    # endif
    return select(-1, address + position * stride, valid);
}
