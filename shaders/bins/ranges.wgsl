// Reduces ranges of the middle axis of a source of shape (outer, length, pitch), one thread to a result.
//
// A pyramid holds the totals of blocks of FAN elements, then of blocks of those, and so on. So a range of any length
// takes fewer than 2 FAN terms from each level. Launches with `building` set make a level from the one below it.

struct Params {
    count: u32,
    // The results along the axis: ranges, or the blocks of the level being built.
    results: u32,
    length: u32, pitch: u32, outer: u32, offset: u32,
    // The levels above the source that are ready.
    levels: u32,
    building: bool,
    starts_offset: u32, stops_offset: u32,
    identity_x: u32, identity_y: u32, identity_z: u32, identity_w: u32,
}

alias Words = {{ words_type(T.itemsize) }};

var<storage, read> source: Elements<T>;
var<storage, read> starts: Elements<int64>;
var<storage, read> stops: Elements<int64>;
var<storage, read_write> pyramid: array<Words>;
var<storage, read_write> out: Elements<T>;

const WORKGROUP_SIZE = 256u;
const FAN_BITS = {{ fan_bits }}u;
const FAN = 1u << FAN_BITS;

struct Total { value: T, begun: bool }

fn level_start(level: u32) -> u32 {
    var start = 0u;
    for (var below = 1u; below < level; below++) {
        start += params.length >> (FAN_BITS * below);
    }
    return start * params.outer * params.pitch;
}

// `total` followed by the entries of a level from `low` up to `high`.
fn extended(total: Total, level: u32, outer: u32, column: u32, low: u32, high: u32) -> Total {
    let first = level_start(level) + outer * (params.length >> (FAN_BITS * level)) * params.pitch + column;
    var value = total.value;
    for (var index = low; index < high; index += 4u) {
        # for k in range(4)
        let at{{ k }} = first + min(index + {{ k }}u, high - 1u) * params.pitch;
        var term{{ k }} = value;
        # endfor
        if level == 0u {
            # for k in range(4)
            term{{ k }} = source_load(params.offset + at{{ k }});
            # endfor
        } else {
            # for k in range(4)
            term{{ k }} = T_from_words(pyramid[at{{ k }}]);
            # endfor
        }
        value = T_select(term0, T_{{ op }}(value, term0), total.begun | (index > low));
        # for k in range(1, 4)
        value = T_select(value, T_{{ op }}(value, term{{ k }}), index + {{ k }}u < high);
        # endfor
    }
    return Total(value, total.begun | (low < high));
}

fn clipped(position: int64) -> u32 {
    let words = int64_to_words(position);
    return select(min(words.x, params.length), select(params.length, 0u, words.y >= 0x80000000u), words.y != 0u);
}

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    if index >= params.count {
        return;
    }
    let column = index % params.pitch;
    let result = index / params.pitch % params.results;
    let outer = index / params.pitch / params.results;
    var level = select(0u, params.levels, params.building);
    var start = result << (FAN_BITS * (level + 1u));
    var stop = (result + 1u) << (FAN_BITS * (level + 1u));
    if !params.building {
        start = clipped(starts_load(params.starts_offset + result));
        stop = clipped(stops_load(params.stops_offset + result));
    }

    let identity = vec4(params.identity_x, params.identity_y, params.identity_z, params.identity_w);
    var total = Total(T_from_words(identity.{{ "xyzw"[:(T.itemsize + 3) // 4] }}), false);
    // Climbs while a whole block of the next level lies ahead, and then comes down, always from left to right.
    while start < stop {
        let shift = FAN_BITS * level;
        let boundary = ((start >> shift) + FAN - 1u) & ~(FAN - 1u);
        let climbs = level < params.levels && boundary + FAN <= (stop >> shift);
        let high = select(stop >> shift, boundary, climbs);
        total = extended(total, level, outer, column, start >> shift, high);
        start = high << shift;
        level = select(level - 1u, level + 1u, climbs);
    }

    if params.building {
        pyramid[level_start(params.levels + 1u) + index] = T_to_words(total.value);
    } else {
        out_store(index, total.value);
    }
}
