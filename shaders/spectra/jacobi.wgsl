// Whole eigenproblems or singular value decompositions in workgroup memory, by two-sided Jacobi rotations.
//
// Matrices are padded with zeros to an even order, and a workgroup takes `slots` of them. Each round pairs off all
// indices: first a thread per pair finds its rotations, and then the threads apply them to 2 x 2 blocks.
// There is room for one factor only. So two workgroups go through the same singular value decomposition, bit for bit,
// and one keeps V while the other keeps U.

struct Params {
    count: u32,
    rows: u32,
    columns: u32,
    // Half of the padded order.
    half: u32,
    slots: u32,
    // How many factors are wanted.
    factors: u32,
    left_columns: u32,
    max_sweeps: u32,
    offset: u32, matrix_stride: i32, row_stride: i32, column_stride: i32,
    first_group: u32,
}

# include "linalg/status.wgsl"
# include "spectra/numbers.wgsl"
# include "spectra/rotations.wgsl"
# include "spectra/source.wgsl"
var<storage, read_write> values: Elements<R>;
var<storage, read_write> left_out: Elements<T>;
var<storage, read_write> right_out: Elements<T>;
// FAILED if the sweeps ran out, and NOT_A_NUMBER if the input is not finite.
var<storage, read_write> status: atomic<u32>;

const WORKGROUP_SIZE = {{ threads }}u;
const PAIRS = {{ pairs }}u;
const BLOCKS = {{ blocks }}u;

var<workgroup> work: array<T, 4u * BLOCKS>;
var<workgroup> basis: array<T, 4u * BLOCKS>;
var<workgroup> rights: array<Rotation, PAIRS>;
# if not hermitian
var<workgroup> lefts: array<Rotation, PAIRS>;
# endif
# set lefts = "rights" if hermitian else "lefts"
var<workgroup> exponents: array<atomic<u32>, PAIRS>;
// The index that belongs at each place of the sorted result.
var<workgroup> sorted: array<u32, 2u * PAIRS>;
var<workgroup> verdict: u32;

// A round-robin tournament: the last index stays put while the others circle.
fn pair_in_round(pair: u32, round: u32) -> vec2<u32> {
    let circle = 2u * params.half - 1u;
    let ahead = vec2(round + pair, round + circle - pair);
    let wrapped = min(ahead, ahead - circle);
    return vec2(wrapped.x, select(wrapped.y, circle, pair == 0u));
}

fn places_of(slot: u32, rows: vec2<u32>, columns: vec2<u32>) -> vec4<u32> {
    let order = 2u * params.half;
    return (slot * order + rows.xxyy) * order + columns.xyxy;
}

# for name in ("work", "basis")
fn {{ name }}_block(places: vec4<u32>) -> Block {
    return Block(Pair({{ name }}[places.x], {{ name }}[places.y]), Pair({{ name }}[places.z], {{ name }}[places.w]));
}

fn set_{{ name }}_block(places: vec4<u32>, block: Block) {
    {{ name }}[places.x] = block.top.first;
    {{ name }}[places.y] = block.top.second;
    {{ name }}[places.z] = block.bottom.first;
    {{ name }}[places.w] = block.bottom.second;
}
# endfor

fn diagonal_place(slot: u32, index: u32) -> u32 { return places_of(slot, vec2(index), vec2(index)).x; }

fn is_settled(entry: T, one: T, other: T) -> bool {
    return is_negligible(squared(entry), R_quick_multiply(size(one), size(other)));
}

// Runs its body for each of the thread's blocks. `block` counts them over all slots.
# macro each_block()
    for (var shift = 0u; shift < {{ "half" if blocks > threads else "1u" }}; shift += downs) {
        let down = first_down + shift;
        let block = (slot * half + down) * half + across;
        if slot < slots && down < half {
            {{ caller() }}
        }
    }
# endmacro

fn run(own_group: u32, thread: u32) {
    let group = params.first_group + own_group;
    let half = params.half;
    let order = 2u * half;
    let copies = max(params.factors, 1u);
    let keeps_left = group % copies == 1u;
    let first_matrix = group / copies * params.slots;
    let slots = min(params.slots, params.count - first_matrix);

    // This thread's blocks, which are `downs` rows apart, and its pair.
    let downs = min(WORKGROUP_SIZE / half, half);
    let slot = thread / (half * downs);
    let first_down = thread / half % downs;
    let across = thread % half;
    let pair_slot = thread / half;

    if thread < PAIRS {
        atomicStore(&exponents[thread], 0u);
    }
    verdict = 0u;
    workgroupBarrier();
    let start = slot * order * order;
    # call each_block()
        var exponent = 0u;
        for (var part = 0u; part < 4u; part++) {
            let row = (4u * block + part - start) / order;
            let column = (4u * block + part - start) % order;
            var entry = T(0);
            if row < params.rows && column < params.columns {
                entry = source_entry(first_matrix + slot, row, column, {{ hermitian | lower }});
            }
            work[4u * block + part] = entry;
            basis[4u * block + part] = T_select(T(0), T(1), row == column);
            exponent = max(exponent, exponent_of(entry));
        }
        atomicMax(&exponents[slot], exponent);
        if exponent == NOT_FINITE {
            verdict = 2u;
        }
    # endcall
    if workgroupUniformLoad(&verdict) != 0u {
        atomicOr(&status, NOT_A_NUMBER);
        return;
    }
    # call each_block()
        let power = power_of(atomicLoad(&exponents[slot]));
        for (var part = 0u; part < 4u; part++) {
            work[4u * block + part] = T_parts_ldexp(work[4u * block + part], -power);
        }
    # endcall
    workgroupBarrier();

    var sweep = 0u;
    for (; sweep <= params.max_sweeps; sweep++) {
        # call each_block()
        for (var part = 0u; part < 4u; part++) {
            let row = (4u * block + part - start) / order;
            let column = (4u * block + part - start) % order;
            if row != column && !is_settled(work[4u * block + part], work[diagonal_place(slot, row)], work[diagonal_place(slot, column)]) {
                verdict = sweep + 1u;
            }
        }
        # endcall
        if workgroupUniformLoad(&verdict) <= sweep {
            break;
        }
        for (var round = 0u; round < order - 1u; round++) {
            let columns = pair_in_round(across, round);
            if pair_slot < slots {
                find_rotations(thread, places_of(pair_slot, columns, columns));
            }
            workgroupBarrier();
            # call each_block()
                let right = rights[slot * half + across];
                if down != across {
                    let places = places_of(slot, pair_in_round(down, round), columns);
                    let turned = transposed(rotate_columns(work_block(places), right));
                    set_work_block(places, transposed(rotate_columns(turned, for_rows({{ lefts }}[slot * half + down]))));
                }
                if params.factors != 0u {
                    var by = right;
                    if keeps_left {
                        by = {{ lefts }}[slot * half + across];
                    }
                    let places = places_of(slot, vec2(2u * down, 2u * down + 1u), columns);
                    set_basis_block(places, rotate_columns(basis_block(places), by));
                }
            # endcall
            workgroupBarrier();
        }
    }
    if thread == 0u && sweep > params.max_sweeps {
        atomicOr(&status, FAILED);
    }
    sort_values(thread, first_matrix, slots, keeps_left);
    if params.factors != 0u {
        store_factor(thread, first_matrix, slots, keeps_left);
    }
}

fn find_rotations(pair: u32, places: vec4<u32>) {
    let block = work_block(places);
    var found = Diagonalised(no_rotation(), no_rotation(), Pair(block.top.first, block.bottom.second));
    if !(is_settled(block.top.second, block.top.first, block.bottom.second) & is_settled(block.bottom.first, block.top.first, block.bottom.second)) {
        found = diagonalise(block);
        set_work_block(places, Block(Pair(found.diagonal.first, T(0)), Pair(T(0), found.diagonal.second)));
    }
    rights[pair] = found.right;
    # if not hermitian
    lefts[pair] = found.left;
    # endif
}

// Each diagonal entry's value goes in the entry beside it, which is no longer needed.
fn value_place(slot: u32, index: u32) -> u32 { return diagonal_place(slot, index) ^ 1u; }

fn sort_values(thread: u32, first_matrix: u32, slots: u32, keeps_left: bool) {
    let order = 2u * params.half;
    # if not hermitian
    for (var item = thread; item < slots * order; item += WORKGROUP_SIZE) {
        let place = diagonal_place(item / order, item % order);
        let direction = phase(work[place]);
        work[place ^ 1u] = T_from_R(R_abs(real_product(direction, work[place])));
        work[place] = direction;
    }
    workgroupBarrier();
    # endif
    # set key_place = "diagonal_place" if hermitian else "value_place"
    for (var item = thread; item < slots * order; item += WORKGROUP_SIZE) {
        let slot = item / order;
        let index = item % order;
        var rank = index;
        if index < params.columns {
            let value = T_real(work[{{ key_place }}(slot, index)]);
            rank = 0u;
            for (var other = 0u; other < params.columns; other++) {
                let rival = T_real(work[{{ key_place }}(slot, other)]);
                rank += u32(R_{{ "less" if hermitian else "greater" }}(rival, value) | (R_equal(rival, value) & (other < index)));
            }
            if !keeps_left {
                values_store((first_matrix + slot) * params.columns + rank, R_ldexp(value, power_of(atomicLoad(&exponents[slot]))));
            }
        }
        sorted[slot * order + rank] = index;
    }
    workgroupBarrier();
}

// Writes the eigenvectors or U to `left_out`, or the adjoint of V to `right_out`.
fn store_factor(thread: u32, first_matrix: u32, slots: u32, keeps_left: bool) {
    let order = 2u * params.half;
    let is_left = {{ "true" if hermitian else "keeps_left" }};
    let width = select(params.columns, params.left_columns, is_left);
    let elements = select(params.columns, params.rows, is_left) * width;
    for (var item = thread; item < slots * elements; item += WORKGROUP_SIZE) {
        let slot = item / elements;
        let row = item % elements / width;
        let column = item % width;
        let vector = sorted[slot * order + select(row, column, is_left)];
        let entry = basis[(slot * order + select(column, row, is_left)) * order + vector];
        if is_left {
            left_out_store(first_matrix * elements + item, {{ "entry" if hermitian else "T_multiply(entry, work[diagonal_place(slot, vector)])" }});
        } else {
            right_out_store(first_matrix * elements + item, T_conj(entry));
        }
    }
}
