// A merge's first pass, a workgroup for each block: sorts the poles, and deflates those that are eigenvalues already
// because their weight is negligible, or can be made so by a rotation against a close neighbour.

# include "spectra/numbers.wgsl"
# include "spectra/merge.wgsl"
var<storage, read> band: Elements<T>;
var<storage, read> values: Elements<T>;
var<storage, read> vectors: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

// The scan is serial, so it takes its input from here.
var<workgroup> staged: array<array<T, 2>, WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    let width = params.width;
    let half = width / 2u;
    let start = (params.first_group + group) * width;
    let middle = start % params.padded + half;
    var coupling = T(0);
    if middle < params.order {
        coupling = band_load((2u * (start / params.padded) + 1u) * params.order + middle - 1u);
    }
    let root = T_sqrt(T_abs(coupling));

    for (var index = thread; index < width; index += WORKGROUP_SIZE) {
        let is_second = index >= half;
        let within = index % half;
        let pole = values_load(start + index);
        let others = start + select(half, 0u, is_second);
        var low = 0u;
        var high = half;
        while low < high {
            let probe = (low + high) / 2u;
            let rival = values_load(others + probe);
            if T_less(rival, pole) | (is_second & T_equal(rival, pole)) {
                low = probe + 1u;
            } else {
                high = probe;
            }
        }
        // The last row of the first half's eigenvectors lies just before the first row of the second's.
        let weight = T_multiply(vectors_load((start + half - 1u) * half + index), root);
        set_pole(start + within + low, pole);
        set_weight(start + within + low, T_flip_sign(weight, is_second & T_signbit(coupling)));
        sources[start + within + low] = index;
    }
    storageBarrier();

    // The whole matrix has a norm of at least 1. Padding has no say.
    let genuine = clamp(params.order - min(start % params.padded, params.order), 1u, width);
    let extent = larger(T_abs(pole_at(start)), T_abs(pole_at(start + genuine - 1u)));
    let tolerance = T_multiply(larger(larger(extent, T_abs(coupling)), T(0.25)), T({{ 2 * finfo(T).eps | float }}));

    // The latest pole that is still live.
    var last = width;
    var last_pole = T(0);
    var last_weight = T(0);
    for (var base = 0u; base < width; base += WORKGROUP_SIZE) {
        if base + thread < width {
            let index = start + base + thread;
            let counts = T_quick_less(tolerance, T_multiply(T_abs(weight_at(index)), T_multiply(root, T(1.5))));
            staged[thread] = array(pole_at(index), T_select(T(0), weight_at(index), counts));
            set_weight(index, staged[thread][1]);
            set_cosine(index, T_select(T(0), T(1), counts));
            set_sine(index, T(0));
        }
        storageBarrier();
        workgroupBarrier();
        for (var index = base; thread == 0u && index < min(base + WORKGROUP_SIZE, width); index++) {
            var pole = staged[index - base][0];
            var weight = staged[index - base][1];
            if T_iszero(weight) {
                continue;
            }
            let gap = T_subtract(pole, last_pole);
            let squares = T_fma(weight, weight, squared(last_weight));
            if last < width && !T_quick_less(T_multiply(tolerance, squares), T_abs(T_multiply(gap, T_multiply(weight, last_weight)))) {
                let length = T_sqrt(squares);
                let sine = T_divide(T_negative(last_weight), length);
                let shift = T_multiply(gap, squared(sine));
                set_cosine(start + last, T_divide(weight, length));
                set_sine(start + last, sine);
                set_pole(start + last, T_add(last_pole, shift));
                set_weight(start + last, T(0));
                pole = T_subtract(pole, shift);
                weight = length;
                set_pole(start + index, pole);
                set_weight(start + index, weight);
            }
            last = index;
            last_pole = pole;
            last_weight = weight;
        }
        workgroupBarrier();
    }
}
