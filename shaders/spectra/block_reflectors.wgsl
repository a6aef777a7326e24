// Writes a product of BLOCK reflectors as I - Y V^H: column j of Y is tau_j (v_j - Y V^H v_j), over the columns before.
// The rows of Y are independent, and a thread takes one.

struct Params { count: u32, order: u32, first_group: u32 }

// Rows of v and then tau.
var<storage, read> reflectors: Elements<T>;
// V^H V, for each block.
var<storage, read> overlaps: Elements<T>;
// The columns of Y, as rows.
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
const BLOCK = {{ block }}u;

fn run(group: u32, thread: u32) {
    let item = (params.first_group + group) * WORKGROUP_SIZE + thread;
    if item >= params.count {
        return;
    }
    let first = item / params.order * BLOCK;
    let row = item % params.order;
    var earlier: array<T, BLOCK>;
    for (var j = 0u; j < BLOCK; j++) {
        var sum = T(0);
        for (var i = 0u; i < j; i++) {
            sum = T_fma(earlier[i], overlaps_load((first + i) * BLOCK + j), sum);
        }
        let start = (first + j) * (params.order + 1u);
        earlier[j] = T_multiply(reflectors_load(start + params.order), T_subtract(reflectors_load(start + row), sum));
        out_store((first + j) * params.order + row, earlier[j]);
    }
}
