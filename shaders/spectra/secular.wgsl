// A merge's second pass: the root of 1 + sum(z^2 / (pole - x)) that follows each live pole.
//
// The root's offset from the nearer pole is found one bit at a time, from the top of its exponent down. That always
// takes the same number of steps, and gives full relative accuracy however small the offset is.

# include "spectra/merge.wgsl"

const WORKGROUP_SIZE = {{ threads }}u;
const LANES = {{ lanes }}u;
const BITS = {{ 8 * T.itemsize - 1 }}u;

var<workgroup> shares: array<T, 2u * WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    let item = ((params.first_group + group) * WORKGROUP_SIZE + thread) / LANES;
    let own = min(item, params.count - 1u);
    let lane = thread % LANES;
    let start = own - own % params.width;
    let end = select(start, start + params.width, is_live(own));
    var next = own + 1u;
    while next < end && !is_live(next) {
        next++;
    }
    let has_next = next < end;
    let next_pole = pole_at(select(own, next, has_next));
    let midway = T_select(T({{ 2.0 ** 60 }}), T_multiply(T_subtract(next_pole, pole_at(own)), T(0.5)), has_next);

    // The first step tries the midpoint, to learn which pole is the nearer.
    var origin = pole_at(own);
    var downward = false;
    var bits = U(0);
    for (var step = 0u; step <= BITS; step++) {
        let distance = T_select(T_from_bits(U_bitwise_or(bits, U_shift_left(U(1), BITS - step))), midway, step == 0u);
        let offset = T_flip_sign(distance, downward);
        let within = !T_less(midway, distance);
        var share = T(0);
        for (var index = start + lane; within && index < end; index += LANES) {
            let weight = weight_at(index);
            let term = T_quick_divide(T_quick_multiply(weight, weight), T_subtract(T_subtract(pole_at(index), origin), offset));
            share = T_add(share, T_select(term, T(0), T_iszero(weight)));
        }
        let layer = step % 2u * WORKGROUP_SIZE;
        shares[layer + thread] = share;
        workgroupBarrier();
        var sum = T(1);
        for (var other = 0u; other < LANES; other++) {
            sum = T_add(sum, shares[layer + thread - lane + other]);
        }
        // The function rises between poles.
        let falls_short = within & (T_iszero(sum) | (T_signbit(sum) != downward));
        if step == 0u {
            downward = falls_short & has_next;
            origin = T_select(origin, next_pole, downward);
        } else if falls_short {
            bits = T_to_bits(distance);
        }
    }
    if lane == 0u && item == own {
        set_origin(own, origin);
        set_offset(own, T_select(T(0), T_flip_sign(T_from_bits(bits), downward), is_live(own)));
    }
}
