// A cascade of recursive filters in transposed direct form II. Each thread takes one block of one line.
// A trial starts each block at rest, and notes the state that it leaves for the next; see carry.wgsl.

struct Params {
    count: u32,
    length: u32,
    block_length: u32,
    inner: u32, inner_magic: u32, inner_shift: u32,
    blocks: u32, blocks_magic: u32, blocks_shift: u32,
    offset: u32, outer_stride: u32, stride: u32, inner_stride: u32,
    is_trial: bool,
}

var<storage, read> source: Elements<T>;
// For each section, its numerator and then its denominator, negated.
var<storage, read> coefficients: Elements<T>;
// The state at the start of each line in a trial, and of each block otherwise.
var<storage, read> starts: Elements<T>;
// The state for the start of each block in a trial, and at the end of each line otherwise.
var<storage, read_write> ends: Elements<T>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = {{ threads }}u;
# set size = sections * order

fn run(group: u32, thread: u32) {
    let task = group * WORKGROUP_SIZE + thread;
    if task >= params.count {
        return;
    }
    let rest = divide_index(task, params.inner_magic, params.inner_shift);
    let outer = divide_index(rest, params.blocks_magic, params.blocks_shift);
    let inner = task - rest * params.inner;
    let block = rest - outer * params.blocks;
    let line = outer * params.inner + inner;
    let is_last = block + 1u == params.blocks;

    // The last block needs no trial, so its thread hands the line's own start to the first block.
    # for i in range(size)
    var z{{ i }} = starts_load(select(line * params.blocks + block, line, params.is_trial) * {{ size }}u + {{ i }}u);
    z{{ i }} = T_select(z{{ i }}, T(0), params.is_trial & !is_last);
    # endfor
    # for i in range(2 * sections * (order + 1))
    let c{{ i }} = coefficients_load({{ i }}u);
    # endfor

    let first = block * params.block_length;
    let stop = select(min(first + params.block_length, params.length), first, params.is_trial & is_last);
    let start = params.offset + outer * params.outer_stride + inner * params.inner_stride;
    for (var at = first; at < stop; at += {{ run }}u) {
        // A run's loads are all in flight at once.
        # for sample in range(run)
        var x{{ sample }} = source_load(start + min(at + {{ sample }}u, stop - 1u) * params.stride);
        # endfor
        # for sample in range(run)
        if at + {{ sample }}u < stop {
            # for section in range(sections)
            # set b, a, z = 2 * section * (order + 1), (2 * section + 1) * (order + 1), section * order
            {
                let x = x{{ sample }};
                let y = T_fma(c{{ b }}, x, z{{ z }});
                # for i in range(1, order + 1)
                z{{ z + i - 1 }} = T_fma(c{{ a + i }}, y, T_fma(c{{ b + i }}, x, {{ "T(0)" if loop.last else "z%d" % (z + i) }}));
                # endfor
                x{{ sample }} = y;
            }
            # endfor
            if !params.is_trial {
                out_store((outer * params.length + at + {{ sample }}u) * params.inner + inner, x{{ sample }});
            }
        }
        # endfor
    }

    if params.is_trial | is_last {
        let place = select(line, line * params.blocks + select(block + 1u, 0u, is_last), params.is_trial);
        # for i in range(size)
        ends_store(place * {{ size }}u + {{ i }}u, z{{ i }});
        # endfor
    }
}
