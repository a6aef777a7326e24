// Arithmetic on positions.

// `index / extent` for an index below 2^31, from the multiplier and shift that the host works out for `extent`.
fn divide_index(index: u32, magic: u32, shift: u32) -> u32 {
    return (multiply_high(index, magic) + index) >> shift;
}

// The upper word of a 64-bit product.
fn multiply_high(a: u32, b: u32) -> u32 {
    # if device.native_int64
    return u32((u64(a) * u64(b)) >> 32u);
    # else
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u);
    # endif
}
