// What the kernels of Householder's reduction share: their results, and how a row's reflector is found.

struct Params {
    first_step: u32,
    order: u32,
    // The rows of `reflectors` for one side, at least `order`.
    height: u32,
}

# include "spectra/numbers.wgsl"
var<storage, read_write> work: Elements<T>;
// Zeros at first. Each row gets a vector v and then tau, of the reflector I - tau v v^H.
var<storage, read_write> reflectors: Elements<T>;
// Zeros at first. Gets tau times the matrix times v, for each of the last three steps.
var<storage, read_write> products: Elements<T>;
// The diagonal and then the off-diagonal of the tridiagonal matrix, which for two sides has twice the order.
var<storage, read_write> band: Elements<R>;

const SIDES = {{ sides }}u;

// Where the reflector of `age` steps before `step` starts. Before the first step, that is a last row, still zero.
fn reflector_start(matrix: u32, step: u32, age: u32) -> u32 {
    let earlier = select(step, step + SIDES * params.height, step < age) - age;
    return ((matrix * SIDES + earlier % SIDES) * params.height + earlier / SIDES) * (params.order + 1u);
}

fn product_start(matrix: u32, step: u32, age: u32) -> u32 { return (matrix * 3u + (step + 3u - age) % 3u) * params.order; }

// v is 1 and then `scale` times the rest of a vector, which the reflector takes to `beta` in the place of its lead.
struct Reflector { tau: T, scale: T, beta: R }

fn reflector_of(lead: T, squares: R) -> Reflector {
    // The matrix has a norm of at least 1, so a row whose squares might underflow counts as zero.
    if R_less(squares, R({{ (finfo(R).eps | float) ** 3 }})) {
        return Reflector(T(0), T(0), R(0));
    }
    let beta = R_copysign(R_sqrt(squares), R_negative(T_real(lead)));
    let head = T_subtract(lead, T_from_R(beta));
    # if T.kind == "c"
    let tau = T(R_divide(R_negative(head.re), beta), R_divide(R_negative(head.im), beta));
    return Reflector(tau, times_real(T_conj(head), R_divide(R(1), squared(head))), beta);
    # else
    return Reflector(R_divide(R_negative(head), beta), R_divide(R(1), head), beta);
    # endif
}
