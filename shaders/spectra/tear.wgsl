// Tears tridiagonal matrices into dense leaves. The coupling e between two leaves becomes the rank-one term
// |e| u u^T, where u is 1 at the end of one leaf and sign(e) at the start of the next.

struct Params {
    count: u32,
    order: u32,
    padded: u32,
    leaf: u32,
    // The diagonal beyond `order`. It is above every eigenvalue, so that the padding sorts last.
    filler: T,
}

var<storage, read> band: Elements<T>;
var<storage, read_write> leaves: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

fn run(group: u32, thread: u32) {
    let item = group * WORKGROUP_SIZE + thread;
    if item >= params.count {
        return;
    }
    let column = item % params.leaf;
    let row = item / params.leaf % params.leaf;
    let index = item / params.leaf % params.padded;
    let place = item / params.leaf / params.padded * 2u * params.order + index;
    var entry = T_select(T(0), params.filler, row == column);
    if index < params.order {
        var before = T(0);
        if index > 0u {
            before = band_load(place + params.order - 1u);
        }
        if row == column {
            let after = T_select(T(0), band_load(place + params.order), row == params.leaf - 1u);
            entry = T_subtract(T_subtract(band_load(place), T_abs(after)), T_select(T(0), T_abs(before), row == 0u));
        } else if row == column + 1u {
            entry = before;
        }
    }
    leaves_store(item, entry);
}
