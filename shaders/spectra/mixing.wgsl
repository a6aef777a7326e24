// A merge's last pass, a thread for each eigenvalue: puts it in order, and writes its eigenvector as a column of
// coefficients of the halves' eigenvectors.

# include "spectra/merge.wgsl"
var<storage, read_write> values: Elements<T>;
var<storage, read_write> mixing: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

fn run(group: u32, thread: u32) {
    let own = (params.first_group + group) * WORKGROUP_SIZE + thread;
    if own >= params.count {
        return;
    }
    let width = params.width;
    let start = own - own % width;
    let origin = origin_at(own);
    let offset = offset_at(own);
    let value = T_add(origin, offset);
    let live = is_live(own);

    // One square is often far above the rest, so the sum is compensated.
    var rank = 0u;
    var squares = T(0);
    var lost = T(0);
    for (var index = start; index < start + width; index++) {
        let rival = T_add(origin_at(index), offset_at(index));
        rank += u32(T_less(rival, value) | (T_equal(rival, value) & (index < own)));
        let part = component(index, origin, offset);
        let term = T_fma(part, part, lost);
        let sum = T_add(squares, term);
        lost = T_subtract(term, T_subtract(sum, squares));
        squares = sum;
    }
    values_store(start + rank, value);
    let scale = T_divide(T(1), T_sqrt(squares));

    // Undoes the deflating rotations, the last first. Each finishes the row that the one before left open.
    let column = start * width + rank;
    var open_row = width;
    var carried = T(0);
    for (var left = width; left > 0u; left--) {
        let index = start + left - 1u;
        let cosine = cosine_at(index);
        let sine = sine_at(index);
        var row = sources[index];
        var entry = T_select(T_select(T(0), T(1), index == own), T_multiply(component(index, origin, offset), scale), live);
        if !(T_iszero(cosine) & T_iszero(sine)) {
            let finished = T_fma(sine, entry, T_multiply(cosine, carried));
            carried = T_fma(T_negative(sine), carried, T_multiply(cosine, entry));
            entry = finished;
            row = open_row;
            open_row = sources[index];
        }
        if row < width {
            mixing_store(column + row * width, entry);
        }
    }
    if open_row < width {
        mixing_store(column + open_row * width, carried);
    }
}

fn component(index: u32, origin: T, offset: T) -> T {
    let weight = exact_weight_at(index);
    return T_select(T_quick_divide(weight, T_subtract(T_subtract(pole_at(index), origin), offset)), T(0), T_iszero(weight));
}
