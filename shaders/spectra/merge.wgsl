// What the passes of a merge share. Two solved halves and their coupling make the problem diag(pole) + z z^T.

struct Params {
    // The order of a merged block, and the number of poles in all blocks.
    width: u32,
    count: u32,
    order: u32,
    padded: u32,
    first_group: u32,
}

// One record for each pole, in ascending order within a block. Each field is an array of `count`.
var<storage, read_write> fields: Elements<T>;
// The eigenvector of the halves that each pole belongs to.
var<storage, read_write> sources: array<u32>;

// `weight` is z, or 0 once the pole is deflated. The rotation deflates it against the next pole that has a rotation,
// and is (0, 0) if z was negligible from the start. The eigenvalue is origin + offset, where origin is the nearest
// pole: so its distance from every pole is accurate. `exact_weight` is the z for which the eigenvalues are exact.
# for name in ("pole", "weight", "cosine", "sine", "origin", "offset", "exact_weight")
fn {{ name }}_at(index: u32) -> T { return fields_load({{ loop.index0 }}u * params.count + index); }
fn set_{{ name }}(index: u32, value: T) { fields_store({{ loop.index0 }}u * params.count + index, value); }
# endfor

fn is_live(index: u32) -> bool { return !T_iszero(weight_at(index)); }

// The eigenvalue of record `root`, less `pole`.
fn root_above(root: u32, pole: T) -> T { return T_add(T_subtract(origin_at(root), pole), offset_at(root)); }
