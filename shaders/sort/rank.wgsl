// Sorts a tile of tags stably, four bits at a time, with counters that each thread packs in two registers.

const TILE = {{ items }}u * WORKGROUP_SIZE;

// Counters leave a gap after every 32, so that neither their rows nor their runs of eight share a bank.
const COUNTER_PITCH = 264u;
const SUMS = 8u * COUNTER_PITCH;
const SUMS_OF_SIXTEEN = SUMS + 16u * 17u;

// Holds in turn the tags, the counters with the partial sums of their scan, and the values.
var<workgroup> tile: array<u32, max(TILE, SUMS_OF_SIXTEEN + 16u)>;

// The sum of `value` over the threads before this one, and over all.
fn scan_threads(thread: u32, value: u32) -> vec2<u32> {
    let own = SUMS + thread + thread / 16u;
    tile[own] = value;
    workgroupBarrier();
    if thread < 16u {
        # for k in range(16)
        let term{{ k }} = tile[SUMS + 17u * thread + {{ k }}u];
        # endfor
        var sum = 0u;
        # for k in range(16)
        tile[SUMS + 17u * thread + {{ k }}u] = sum;
        sum += term{{ k }};
        # endfor
        tile[SUMS_OF_SIXTEEN + thread] = sum;
    }
    workgroupBarrier();
    var before = 0u;
    var total = 0u;
    # for k in range(16)
    before = select(before, total, thread / 16u == {{ k }}u);
    total += tile[SUMS_OF_SIXTEEN + {{ k }}u];
    # endfor
    return vec2(before + tile[own], total);
}

// Sorts by the four bits from `shift` up. The tags must be visible to all threads before, and are so after.
fn sort_tags(thread: u32, shift: u32) {
    // Four bits for each of the digits 0 to 7, and 8 to 15.
    var low = 0u;
    var high = 0u;
    # for k in range(items)
    let tag{{ k }} = tile[thread * {{ items }}u + {{ k }}u];
    let field{{ k }} = (tag{{ k }} >> (shift - 2u)) & 28u;
    let upper{{ k }} = (tag{{ k }} & (8u << shift)) != 0u;
    let rank{{ k }} = (select(low, high, upper{{ k }}) >> field{{ k }}) & 15u;
    low = select(low + (1u << field{{ k }}), low, upper{{ k }});
    high = select(high, high + (1u << field{{ k }}), upper{{ k }});
    # endfor
    workgroupBarrier();

    // Digits d and d + 8 share a word. In the order of digit and then thread, a scan gives each count its place.
    let column = thread + thread / 32u;
    # for digit in range(8)
    tile[{{ digit }}u * COUNTER_PITCH + column] = ((low >> {{ 4 * digit }}u) & 15u) | (((high >> {{ 4 * digit }}u) & 15u) << 16u);
    # endfor
    workgroupBarrier();
    let stretch = 8u * thread + thread / 4u;
    let sum0 = 0u;
    # for k in range(8)
    let sum{{ k + 1 }} = sum{{ k }} + tile[stretch + {{ k }}u];
    # endfor
    let scanned = scan_threads(thread, sum8);
    let before = scanned.x + (scanned.y << 16u);
    # for k in range(8)
    tile[stretch + {{ k }}u] = before + sum{{ k }};
    # endfor
    workgroupBarrier();

    # for k in range(items)
    let starts{{ k }} = tile[field{{ k }} * (COUNTER_PITCH / 4u) + column];
    let place{{ k }} = select(starts{{ k }} & 0xffffu, starts{{ k }} >> 16u, upper{{ k }}) + rank{{ k }};
    # endfor
    workgroupBarrier();
    # for k in range(items)
    tile[place{{ k }}] = tag{{ k }};
    # endfor
    workgroupBarrier();
}
