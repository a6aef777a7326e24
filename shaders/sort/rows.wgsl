// Sorts short rows in workgroup memory. A workgroup takes `slots` rows, with `lanes` threads on each. A thread sorts
// `items` neighbours in its registers, and then runs are merged in pairs, each thread making `items` of the result.

struct Params {
    rows: u32, length: u32, slots: u32, lanes: u32, offset: u32, flip: u32, top_flip: u32,
    keeps_values: bool, keeps_positions: bool,
}

# include "sort/key.wgsl"

var<storage, read> source: Elements<T>;
var<storage, read_write> out: Elements<O>;
var<storage, read_write> out_positions: array<vec2<u32>>;

const WORKGROUP_SIZE = 256u;
// Odd, so that neighbouring threads meet different banks.
const ITEMS = {{ items }}u;

// A merge reads one key past the end of a run.
var<workgroup> keys: array<Key, WORKGROUP_SIZE * ITEMS + 1u>;
var<workgroup> origins: array<u32, WORKGROUP_SIZE * ITEMS>;

// How many of the first `count` merged elements come from the run at `left`, which ends where `right` starts.
fn taken_from_left(left: u32, right: u32, end: u32, count: u32) -> u32 {
    var low = count - min(count, end - right);
    var high = min(count, right - left);
    while low < high {
        let middle = (low + high) / 2u;
        let fewer = key_less(keys[right + count - 1u - middle], keys[left + middle]);
        high = select(high, middle, fewer);
        low = select(middle + 1u, low, fewer);
    }
    return low;
}

fn run(group: u32, thread: u32) {
    let slot = thread / params.lanes;
    let lane = thread % params.lanes;
    let outer = group * params.slots + slot;
    let in_range = slot < params.slots && outer < params.rows;
    let first = params.offset + outer * params.length;
    let home = slot * params.lanes * ITEMS;
    let own = thread * ITEMS;

    // Padding has the greatest key, and stays last because the sort is stable.
    if in_range {
        # for k in range(items)
        let value{{ k }} = source_load(first + min(lane + {{ k }}u * params.lanes, params.length - 1u));
        # endfor
        # for k in range(items)
        let column{{ k }} = lane + {{ k }}u * params.lanes;
        keys[home + column{{ k }}] = select(Key(0xffffffffu), key_of(value{{ k }}), column{{ k }} < params.length);
        # endfor
    }
    workgroupBarrier();

    # for k in range(items)
    var key{{ k }} = keys[own + {{ k }}u];
    var origin{{ k }} = lane * ITEMS + {{ k }}u;
    # endfor
    for (var sweep = 0u; sweep < min(ITEMS, params.length); sweep += 2u) {
        # for k in range(0, items - 1, 2) | list + range(1, items - 1, 2) | list
        {
            let swap = key_less(key{{ k + 1 }}, key{{ k }});
            # for name in ("key", "origin")
            let lower_{{ name }} = select({{ name }}{{ k }}, {{ name }}{{ k + 1 }}, swap);
            {{ name }}{{ k + 1 }} = select({{ name }}{{ k + 1 }}, {{ name }}{{ k }}, swap);
            {{ name }}{{ k }} = lower_{{ name }};
            # endfor
        }
        # endfor
    }

    // `span` threads hold one sorted run.
    for (var span = 1u; ; span *= 2u) {
        # for k in range(items)
        keys[own + {{ k }}u] = key{{ k }};
        origins[own + {{ k }}u] = origin{{ k }};
        # endfor
        workgroupBarrier();
        if span >= params.lanes {
            break;
        }
        if in_range {
            let leader = lane & ~(2u * span - 1u);
            let start = home + leader * ITEMS;
            let middle = home + min(leader + span, params.lanes) * ITEMS;
            let end = home + min(leader + 2u * span, params.lanes) * ITEMS;
            let taken = taken_from_left(start, middle, end, own - start);
            var left = start + taken;
            var right = middle + own - left;
            var left_key = keys[left];
            var right_key = keys[right];
            # for k in range(items)
            {
                let from_right = (right < end) & ((left >= middle) | key_less(right_key, left_key));
                let at = select(left, right, from_right);
                key{{ k }} = select(left_key, right_key, from_right);
                origin{{ k }} = origins[at];
                # if not loop.last
                let next = keys[at + 1u];
                left = select(at + 1u, left, from_right);
                right = select(right, at + 1u, from_right);
                left_key = select(next, left_key, from_right);
                right_key = select(right_key, next, from_right);
                # endif
            }
            # endfor
        }
        workgroupBarrier();
    }

    if in_range {
        for (var column = lane; column < params.length; column += params.lanes) {
            let origin = origins[home + column];
            if params.keeps_values {
                out_store(outer * params.length + column, O_from_T(source_load(first + origin)));
            }
            if params.keeps_positions {
                out_positions[outer * params.length + column] = vec2(origin, 0u);
            }
        }
    }
}
