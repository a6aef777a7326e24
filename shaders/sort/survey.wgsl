// Finds the bytes that a radix sort has to pass over: those that vary among the keys, or, if that takes fewer for
// integers, among their distances from the least. A first launch surveys parts, and a second joins their findings.
//
// `guide` gets two words for what to subtract from a key, then the first step that has work to do, and each step's byte.

struct Params { count: u32, offset: u32, flip: u32, top_flip: u32, parts: u32, joining: bool }

# include "sort/key.wgsl"

struct Finding { differing: Key, least: Key, greatest: Key }

var<storage, read> source: Elements<T>;
var<storage, read_write> findings: array<Finding>;
var<storage, read_write> guide: array<u32>;

const WORKGROUP_SIZE = 256u;
const BYTES = {{ T.itemsize }}u;

var<workgroup> found: array<Finding, WORKGROUP_SIZE>;

fn join(a: Finding, b: Finding) -> Finding {
    return Finding(
        a.differing | b.differing,
        select(a.least, b.least, key_less(b.least, a.least)),
        select(a.greatest, b.greatest, key_less(a.greatest, b.greatest)),
    );
}

// A bit for each byte that is not zero.
fn bytes_set(key: Key) -> u32 {
    var bits = 0u;
    for (var byte = 0u; byte < BYTES; byte++) {
        bits |= u32(key_byte(key, byte) != 0u) << byte;
    }
    return bits;
}

fn write_guide(all_keys: Finding) {
    // Even equal keys need one pass, to be copied.
    var wanted = max(bytes_set(all_keys.differing), 1u);
    var base = vec2(0u);
    # if T.kind == "u"
    let least = {{ "all_keys.least" if T.itemsize == 8 else "vec2(all_keys.least, 0u)" }};
    let greatest = {{ "all_keys.greatest" if T.itemsize == 8 else "vec2(all_keys.greatest, 0u)" }};
    let reach = bytes_set(bits64_subtract(greatest, least){{ "" if T.itemsize == 8 else ".x" }});
    let spanned = (2u << firstLeadingBit(max(reach, 1u))) - (1u << firstTrailingBit(wanted));
    if countOneBits(spanned) < countOneBits(wanted) {
        wanted = spanned;
        base = least;
    }
    # endif
    var step = BYTES - countOneBits(wanted);
    guide[0] = base.x;
    guide[1] = base.y;
    guide[2] = step;
    for (; wanted != 0u; wanted &= wanted - 1u) {
        guide[3u + step] = firstTrailingBit(wanted);
        step++;
    }
}

fn run(group: u32, thread: u32) {
    let reference = key_of(source_load(params.offset));
    var own = Finding(Key(), reference, reference);
    if params.joining {
        for (var first = 0u; first < params.parts; first += WORKGROUP_SIZE) {
            own = join(own, findings[min(first + thread, params.parts - 1u)]);
        }
    } else {
        for (var tile = group; tile * 4u * WORKGROUP_SIZE < params.count; tile += params.parts) {
            # for k in range(4)
            let key{{ k }} = key_of(source_load(params.offset + min((4u * tile + {{ k }}u) * WORKGROUP_SIZE + thread, params.count - 1u)));
            own = join(own, Finding(key{{ k }} ^ reference, key{{ k }}, key{{ k }}));
            # endfor
        }
    }
    for (var half = WORKGROUP_SIZE / 2u; half > 0u; half /= 2u) {
        if thread >= half && thread < 2u * half {
            found[thread] = own;
        }
        workgroupBarrier();
        if thread < half {
            own = join(own, found[thread + half]);
        }
    }
    if thread == 0u {
        if params.joining {
            write_guide(own);
        } else {
            findings[group] = own;
        }
    }
}
