// Copies matrices, each divided by a power of two near its largest entry. One that is not finite becomes all NaN.
//
// A first launch finds the exponents, which start as 0, and a second one copies.

struct Params {
    copies: u32,
    hermitian: u32,
    columns: u32,
    elements: u32,
    // The workgroups that share a matrix.
    pieces: u32,
    out_stride: u32,
    offset: u32, matrix_stride: i32, row_stride: i32, column_stride: i32,
}

# include "spectra/source.wgsl"
var<storage, read_write> exponents: array<atomic<u32>>;
var<storage, read_write> powers: Elements<R>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;

var<workgroup> highest: atomic<u32>;

fn run(group: u32, thread: u32) {
    let matrix = group / params.pieces;
    var exponent = 0u;
    if params.copies != 0u {
        exponent = atomicLoad(&exponents[matrix]);
    }
    if thread == 0u {
        atomicStore(&highest, 0u);
    }
    workgroupBarrier();
    // Every thread loops as often as the others: FXC refuses a barrier after a loop that depends on the thread.
    let first = group % params.pieces * WORKGROUP_SIZE;
    for (var base = first; base < params.elements; base += params.pieces * WORKGROUP_SIZE) {
        let index = base + thread;
        if index < params.elements {
            let entry = source_entry(matrix, index / params.columns, index % params.columns, params.hermitian != 0u);
            if params.copies != 0u {
                let scaled = T_select(T_parts_ldexp(entry, -power_of(exponent)), T(nan), exponent == NOT_FINITE);
                out_store(matrix * params.out_stride + index, scaled);
            } else {
                exponent = max(exponent, exponent_of(entry));
            }
        }
    }
    if params.copies == 0u {
        atomicMax(&highest, exponent);
    }
    workgroupBarrier();
    if thread == 0u && params.copies == 0u {
        atomicMax(&exponents[matrix], atomicLoad(&highest));
    } else if first + thread == 0u {
        powers_store(matrix, R_from_int32(power_of(exponent)));
    }
}
