// Finds where each element of a fused operand belongs in a sorted haystack, comparing the keys that the sorts compare.
//
// The positions are cut in 2^`levels` windows. A workgroup keeps the keys between them in a tree, and then takes `span`
// tiles of needles. Past the end, the last key stands for those that are missing.
//
// A long haystack is first searched in a `summary` that stays in the cache: the last key of each block.

struct Params {
    block: u32, length: u32,
    summary_offset: u32, summary_stride: i32, offset: u32, stride: i32,
    count: u32, span: u32, levels: u32, window: u32, blocks: u32,
    flip: u32, top_flip: u32,
}

# include "fused/operand.wgsl"
# include "sort/key.wgsl"

var<storage, read> summary: Elements<T>;
var<storage, read> haystack: Elements<T>;
var<storage, read_write> out: array<vec2<u32>>;

const WORKGROUP_SIZE = 256u;

// The root is at 1, and the children of k are at 2 k and 2 k + 1, so the keys of one step lie in different banks.
var<workgroup> tree: array<Key, {{ 2 ** max_levels }}>;

fn key_at(block: u32) -> Key {
    return key_of(summary_load(params.summary_offset + min(block, params.blocks - 1u) * bitcast<u32>(params.summary_stride)));
}

fn belongs_after(needle: Key, key: Key) -> bool {
    return {{ "!key_less(needle, key)" if right else "key_less(key, needle)" }};
}

fn key_of_node(node: u32) -> Key {
    let level = firstLeadingBit(node);
    let windows_before = (2u * (node - (1u << level)) + 1u) << (params.levels - 1u - level);
    return key_at(windows_before * params.window - 1u);
}

// Finishes a search within a block. One needle at a time, or a line would leave the cache between two steps.
fn in_block(needle: Key, block: u32) -> u32 {
    var low = block * params.block;
    for (var half = params.block / 2u; half > 0u; half /= 2u) {
        let key = key_of(haystack_load(params.offset + min(low + half - 1u, params.length - 1u) * bitcast<u32>(params.stride)));
        low += select(0u, half, belongs_after(needle, key));
    }
    return min(low, params.length);
}

fn run(group: u32, thread: u32) {
    let nodes = 1u << params.levels;
    for (var first = 1u; first < nodes; first += WORKGROUP_SIZE) {
        if first + thread < nodes {
            tree[first + thread] = key_of_node(first + thread);
        }
    }
    workgroupBarrier();

    let start = row(0u);
    for (var tile = group * params.span; tile < (group + 1u) * params.span; tile++) {
        # for k in range(turns)
        let index{{ k }} = (tile * {{ turns }}u + {{ k }}u) * WORKGROUP_SIZE + thread;
        let needle{{ k }} = key_of(T_from_S(element(start, min(index{{ k }}, params.count - 1u))));
        var node{{ k }} = 1u;
        # endfor
        for (var level = 0u; level < params.levels; level++) {
            # for k in range(turns)
            node{{ k }} = 2u * node{{ k }} + u32(belongs_after(needle{{ k }}, tree[node{{ k }}]));
            # endfor
        }
        # for k in range(turns)
        var low{{ k }} = (node{{ k }} - nodes) * params.window;
        # endfor
        for (var choices = params.window; choices > 1u; choices -= choices / 2u) {
            # for k in range(turns)
            low{{ k }} += select(0u, choices / 2u, belongs_after(needle{{ k }}, key_at(low{{ k }} + choices / 2u - 1u)));
            # endfor
        }
        # for k in range(turns)
        if index{{ k }} < params.count {
            out[index{{ k }}] = vec2(in_block(needle{{ k }}, min(low{{ k }}, params.blocks)), 0u);
        }
        # endfor
    }
}
