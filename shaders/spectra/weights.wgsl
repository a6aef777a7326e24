// A merge's third pass: the weights for which the computed roots are exact, by Loewner's formula. Eigenvectors made
// from them are orthogonal however close the roots are (Gu and Eisenstat).

# include "spectra/merge.wgsl"

const WORKGROUP_SIZE = {{ threads }}u;
const LANES = {{ lanes }}u;

var<workgroup> shares: array<T, WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    let item = ((params.first_group + group) * WORKGROUP_SIZE + thread) / LANES;
    let own = min(item, params.count - 1u);
    let start = own - own % params.width;
    let pole = pole_at(own);
    var product = T(1);
    for (var index = start + thread % LANES; is_live(own) && index < start + params.width; index += LANES) {
        // Roots and poles interlace, so no run of these ratios leaves the range.
        let ratio = T_divide(root_above(index, pole), T_select(T_subtract(pole_at(index), pole), T(1), index == own));
        product = T_multiply(product, T_select(T(1), ratio, is_live(index)));
    }
    shares[thread] = product;
    workgroupBarrier();
    if thread % LANES == 0u && item == own {
        for (var other = 1u; other < LANES; other++) {
            product = T_multiply(product, shares[thread + other]);
        }
        set_exact_weight(own, T_select(T(0), T_copysign(T_sqrt(T_abs(product)), weight_at(own)), is_live(own)));
    }
}
