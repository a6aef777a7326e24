// The passes over vectors in a step of conjugate gradients: `part` is "inner", "turn" or "advance".
//
// An inner product is left as one share for each workgroup, and whoever needs it adds those up. That saves a dispatch.

# set vectors = {"inner": ("first", "second"), "turn": ("direction", "guided"), "advance": ("state", "direction", "image")}[part]
# set products = () if part == "inner" else ("square", "numerator", "denominator")

struct Params {
    size: u32,
    // Once the residual's square is down to this, a step changes nothing.
    limit: R,
    # for name in vectors + products
    {{ name }}_offset: u32, {{ name }}_size: u32,
    # endfor
}

# for name in vectors + products
var<storage, read> {{ name }}: Elements<T>;
# endfor
# if part != "inner"
var<storage, read_write> out: Elements<T>;
# endif
# if part != "turn"
var<storage, read_write> shares: Elements<T>;
# endif

// A power of four.
const WORKGROUP_SIZE = {{ threads }}u;

var<workgroup> sums: array<T, 3u * WORKGROUP_SIZE>;

// Adds up each of the first `layers` of `sums`, into its first place.
fn fold(thread: u32, layers: u32) {
    for (var span = WORKGROUP_SIZE / 4u; span > 0u; span /= 4u) {
        workgroupBarrier();
        let place = thread / span * WORKGROUP_SIZE + thread % span;
        if thread < layers * span {
            sums[place] = T_add(T_add(sums[place], sums[place + span]), T_add(sums[place + 2u * span], sums[place + 3u * span]));
        }
    }
    workgroupBarrier();
}

fn run(group: u32, thread: u32) {
    # if products
    # for name in products
    var own_{{ name }} = T(0);
    for (var first = 0u; first < params.{{ name }}_size; first += WORKGROUP_SIZE) {
        if first + thread < params.{{ name }}_size {
            own_{{ name }} = T_add(own_{{ name }}, {{ name }}_load(params.{{ name }}_offset + first + thread));
        }
    }
    sums[{{ loop.index0 }}u * WORKGROUP_SIZE + thread] = own_{{ name }};
    # endfor
    fold(thread, 3u);
    let is_done = R_less_equal(T_real(sums[0]), params.limit);
    let ratio = T_select(T_divide(sums[WORKGROUP_SIZE], sums[2u * WORKGROUP_SIZE]), T(0), is_done);
    workgroupBarrier();
    # endif

    var share = T(0);
    for (var start = group * WORKGROUP_SIZE; start < params.size; start += params.groups * WORKGROUP_SIZE) {
        let index = start + thread;
        if index < params.size {
            # for name in vectors
            let own_{{ name }} = {{ name }}_load(params.{{ name }}_offset + index);
            # endfor
            # if part == "inner"
            share = T_conj_fma(own_first, own_second, share);
            # elif part == "turn"
            out_store(index, T_fma(ratio, own_direction, own_guided));
            # else
            let residual = T_minus_product(state_load(params.state_offset + params.size + index), ratio, own_image);
            out_store(index, T_fma(ratio, own_direction, own_state));
            out_store(params.size + index, residual);
            share = T_conj_fma(residual, residual, share);
            # endif
        }
    }
    # if part != "turn"
    sums[thread] = share;
    fold(thread, 1u);
    if thread == 0u {
        shares_store(group, sums[0]);
    }
    # endif
}
