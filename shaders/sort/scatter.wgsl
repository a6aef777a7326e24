// The last step of a radix pass. A workgroup sorts one tile by its digits in workgroup memory, so that the
// elements of each digit go to their places in one run. What is sorted is a tag, the digit above the element's place
// in the tile; the values and their positions follow one word at a time.

const WORKGROUP_SIZE = 256u;

# include "sort/params.wgsl"
# include "sort/digit.wgsl"
# include "sort/table.wgsl"
# include "sort/rank.wgsl"

var<storage, read> counts: array<u32>;
var<storage, read_write> out: Elements<O>;
# if positions
var<storage, read> origins: array<u32>;
// One buffer twice: only the last pass writes int64.
var<storage, read_write> out_origins: array<u32>;
var<storage, read_write> out_positions: array<vec2<u32>>;
# endif

// For each digit, what turns a place in the sorted tile into a place in the row.
var<workgroup> displacements: array<u32, 256>;

fn find_displacement(outer: u32, index: u32, digit: u32) -> u32 {
    let entry = (outer * params.tiles + index) * 256u + digit;
    var before = 0u;
    if index % params.span != 0u {
        before = counts[entry - 256u];
    }
    let in_tile = counts[entry] - before;
    let in_row = count_in_row(outer, index / params.span, digit);
    return before + in_row.x + scan_threads(digit, in_row.y - in_tile).x;
}

// Moves one word of every element to where its tag is now.
# macro follow_tags(moved, held)
    workgroupBarrier();
    # for k in range(items)
    tile[thread + {{ k }}u * WORKGROUP_SIZE] = {{ held % k }};
    # endfor
    workgroupBarrier();
    # for k in range(items)
    {{ moved % k }} = tile[tag{{ k }} & 0xffffu];
    # endfor
# endmacro

fn run(group: u32, thread: u32) {
    if params.step < first_step() {
        return;
    }
    let outer = group / params.tiles;
    let index = group % params.tiles;
    let size = min(TILE, params.length - index * TILE);
    let first = outer * params.length + index * TILE;

    # include "sort/load_tile.wgsl"
    let rule = rule_for(outer);
    displacements[thread] = outer * params.length + find_displacement(outer, index, thread);
    workgroupBarrier();

    // Padding has the greatest digit, and stays last because the sort is stable.
    # for k in range(items)
    let slot{{ k }} = thread + {{ k }}u * WORKGROUP_SIZE;
    tile[slot{{ k }}] = slot{{ k }} | (select(255u, digit_of(key_of(T_from_words(words{{ k }})), rule), slot{{ k }} < size) << 16u);
    # endfor
    workgroupBarrier();
    for (var shift = 16u; shift < {{ 20 if digits == "pivots" else 24 }}u; shift += 4u) {
        sort_tags(thread, shift);
    }
    # for k in range(items)
    let tag{{ k }} = tile[slot{{ k }}];
    let place{{ k }} = displacements[tag{{ k }} >> 16u] + slot{{ k }};
    # endfor

    if {{ "params.keeps_values" if positions else "true" }} {
        # for word in (["words%d.x", "words%d.y", "words%d.z", "words%d.w"][:T.itemsize // 4] if T.itemsize > 4 else ["words%d"])
        {{ follow_tags(word, word) }}
        # endfor
        # for k in range(items)
        if slot{{ k }} < size {
            out_store(place{{ k }}, O_from_words(words{{ k }}));
        }
        # endfor
    }

    # if positions
    # for k in range(items)
    var origin{{ k }} = index * TILE + (tag{{ k }} & 0xffffu);
    # endfor
    if params.step != first_step() {
        {{ follow_tags("origin%d", "origins[first + min(slot%d, size - 1u)]") }}
    }
    # for k in range(items)
    if slot{{ k }} < size {
        if params.last {
            out_positions[place{{ k }}] = vec2(origin{{ k }}, 0u);
        } else {
            out_origins[place{{ k }}] = origin{{ k }};
        }
    }
    # endfor
    # endif
}
