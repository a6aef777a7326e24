// Where the rows lie that a fused operand points to. It holds a user's indices into one axis if it `locates`, and
// otherwise addresses, of which -1 is out of range and any other negative one is to be passed over.
// The first leaf after the operand's own walks the indexed array's other axes.

struct Params {
    // What threads visit: `length` in each row.
    count: u32,
    length: u32, magic: u32, shift: u32,
    extent: i32, stride: u32,
    // The logarithm of the elements that move as one unit.
    joined: u32,
}

# include "fused/operand.wgsl"

const WORKGROUP_SIZE = 256u;

fn position_of(start: Row) -> i32 {
    # if locates
    return {{ operand.dtype.name }}_locate(element(start, 0u), params.extent, 1, 0);
    # else
    return element(start, 0u);
    # endif
}

// In units.
fn place_of(start: Row, position: i32, inner: u32) -> u32 {
    return (u32(position) * params.stride + address{{ operand.inputs | length }}(start, inner)) >> params.joined;
}
