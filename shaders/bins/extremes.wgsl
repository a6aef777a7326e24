// The least and the greatest element, or NaN, of each workgroup's share of a fused operand. The host joins them.

struct Params { count: u32, span: u32 }

# include "fused/operand.wgsl"

var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;

var<workgroup> found: array<array<T, 2>, WORKGROUP_SIZE>;

fn run(group: u32, thread: u32) {
    let start = row(0u);
    let last = params.count - 1u;
    var least = elements(start, 0u, last)[0];
    var greatest = least;
    for (var turn = 0u; turn < params.span; turn++) {
        # for half in range(2)
        let first{{ half }} = min((((turn * params.groups + group) * 2u + {{ half }}u) * WORKGROUP_SIZE + thread) * 4u, last & ~3u);
        let unit{{ half }} = elements(start, first{{ half }}, last);
        # endfor
        # for half in range(2)
        # for k in range(4)
        let x{{ half }}{{ k }} = T_select(unit{{ half }}[0], unit{{ half }}[{{ k }}], first{{ half }} + {{ k }}u <= last);
        least = T_minimum(least, x{{ half }}{{ k }});
        greatest = T_maximum(greatest, x{{ half }}{{ k }});
        # endfor
        # endfor
    }
    for (var half = WORKGROUP_SIZE / 2u; half > 0u; half /= 2u) {
        if thread >= half && thread < 2u * half {
            found[thread] = array(least, greatest);
        }
        workgroupBarrier();
        if thread < half {
            least = T_minimum(least, found[thread + half][0]);
            greatest = T_maximum(greatest, found[thread + half][1]);
        }
    }
    if thread == 0u {
        out_store(2u * group, least);
        out_store(2u * group + 1u, greatest);
    }
}
