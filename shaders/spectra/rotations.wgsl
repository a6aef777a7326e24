// Plane rotations, and those that diagonalise a 2 x 2 matrix.

# set eps = finfo(R).eps | float

// The matrix [[c, sine], [-conj(sine), c]]. A cosine near 1 is held as c - 1, and then `keeps` is 1: rounded, it
// would lengthen every vector a little, and hundreds of rotations would add that up.
// It is a word because NVIDIA's driver misreads bools in workgroup memory.
struct Rotation { cosine: R, sine: T, keeps: u32 }

struct Pair { first: T, second: T }

// Row by row.
struct Block { top: Pair, bottom: Pair }

// left^H * block * right is the diagonal matrix of `diagonal`.
struct Diagonalised { left: Rotation, right: Rotation, diagonal: Pair }

fn no_rotation() -> Rotation { return Rotation(R(0), T(0), 1u); }

fn rotation_of(cosine: R, sine: T) -> Rotation {
    let keeps = R_quick_less(R(0.7), cosine);
    let shortfall = R_quick_divide(squared(sine), R_quick_subtract(R(-1), cosine));
    return Rotation(R_select(cosine, shortfall, keeps), sine, u32(keeps));
}

// The row vector `pair` times the rotation.
fn rotate(pair: Pair, by: Rotation) -> Pair {
    let first = T_fma(T_negative(T_conj(by.sine)), pair.second, times_real(pair.first, by.cosine));
    let second = T_fma(by.sine, pair.first, times_real(pair.second, by.cosine));
    let keeps = by.keeps != 0u;
    return Pair(T_add(T_select(T(0), pair.first, keeps), first), T_add(T_select(T(0), pair.second, keeps), second));
}

fn rotate_columns(block: Block, by: Rotation) -> Block { return Block(rotate(block.top, by), rotate(block.bottom, by)); }

// What `rotate` needs in order to multiply a column vector by the adjoint of `by`.
fn for_rows(by: Rotation) -> Rotation { return Rotation(by.cosine, T_conj(by.sine), by.keeps); }

fn transposed(block: Block) -> Block {
    return Block(Pair(block.top.first, block.bottom.first), Pair(block.top.second, block.bottom.second));
}

// The tangent, with the phase of `off`, of the smaller angle that diagonalises [[first, off], [conj(off), second]].
fn jacobi_tangent(first: R, second: R, off: T) -> T {
    let gap = R_quick_multiply(R_quick_subtract(second, first), R(0.5));
    let radius = R_quick_sqrt(R_fma(gap, gap, squared(off)));
    return times_real(off, R_quick_divide(R(1), R_quick_add(gap, R_copysign(radius, gap))));
}

fn rotation_with_tangent(tangent: T) -> Rotation {
    let cosine = R_quick_divide(R(1), R_quick_sqrt(R_quick_add(R(1), squared(tangent))));
    return rotation_of(cosine, times_real(tangent, cosine));
}

// Whether an entry whose square is `square` hardly changes two diagonal entries whose product is `product`.
// The matrix has a norm of at least 1.
fn is_negligible(square: R, product: R) -> bool {
    return !R_quick_less(R_fma(product, R({{ eps ** 2 / 4 }}), R({{ eps ** 4 }})), square);
}

# if hermitian
fn diagonalise(block: Block) -> Diagonalised {
    // Rounding leaves the two triangles a little apart.
    let off = times_real(T_add(block.top.second, T_conj(block.bottom.first)), R(0.5));
    let first = T_real(block.top.first);
    let second = T_real(block.bottom.second);
    let tangent = T_select(jacobi_tangent(first, second, off), T(0), is_negligible(squared(off), R(0)));
    let shift = real_product(tangent, off);
    let by = rotation_with_tangent(tangent);
    return Diagonalised(by, by, Pair(T_from_R(R_subtract(first, shift)), T_from_R(R_add(second, shift))));
}

# else
fn column_squared(top: T, bottom: T) -> R { return R_quick_add(squared(top), squared(bottom)); }
fn pair_size(pair: Pair) -> R { return larger(size(pair.first), size(pair.second)); }

// The right rotation makes the columns orthogonal, and the left one turns the longer column onto its axis. What is
// then left of the other column off its axis is within rounding of the block's norm.
fn diagonalise(block: Block) -> Diagonalised {
    let factor = R_quick_divide(R(1), larger(pair_size(block.top), pair_size(block.bottom)));
    let a = times_real(block.top.first, factor);
    let b = times_real(block.top.second, factor);
    let c = times_real(block.bottom.first, factor);
    let d = times_real(block.bottom.second, factor);
    let first = column_squared(a, c);
    let second = column_squared(b, d);
    let off = T_fma(T_conj(a), b, T_multiply(T_conj(c), d));
    var right = no_rotation();
    if !is_negligible(squared(off), R_quick_multiply(first, second)) {
        right = rotation_with_tangent(jacobi_tangent(first, second, off));
    }

    let columns = transposed(rotate_columns(block, right));
    let second_leads = R_quick_less(pair_size(columns.top), pair_size(columns.bottom));
    let along = times_real(T_select(columns.top.first, columns.bottom.second, second_leads), factor);
    let across = times_real(T_select(columns.top.second, columns.bottom.first, second_leads), factor);
    let inverse = R_divide(R(1), R_sqrt(column_squared(along, across)));
    let direction = phase(along);
    let sine = times_real(T_multiply(across, T_conj(direction)), inverse);
    let cosine = R_quick_multiply(real_product(direction, along), inverse);
    let left = rotation_of(cosine, T_select(T_negative(T_conj(sine)), sine, second_leads));
    let result = rotate_columns(columns, for_rows(left));
    return Diagonalised(left, right, Pair(result.top.first, result.bottom.second));
}
# endif
