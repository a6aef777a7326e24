// A pass of any length that fits: the radices are parameters, and the stages go back and forth between the halves
// of workgroup memory. There the workgroup's lines are interleaved.

# from "fft/loops.wgsl" import each with context
# include "fft/ends.wgsl"

struct Params {
    // The lines in a workgroup, and the threads on each.
    slots: u32,
    lanes: u32,
    // A byte for each stage.
    radices0: u32, radices1: u32, radices2: u32,
}

const WORKGROUP_SIZE = {{ threads }}u;
const HALF = {{ threads * points }}u;

// As words, a point is aligned, and so moves in one access.
var<workgroup> cells: array<{{ words_type(T.itemsize) }}, 2u * HALF>;

fn take(cell: u32) -> T { return T_from_words(cells[cell]); }
fn put(cell: u32, z: T) { cells[cell] = T_to_words(z); }

// Exact below 2^16 however the device rounds, and far cheaper than an integer division.
fn quotient(dividend: u32, divisor: u32) -> u32 { return u32((f32(dividend) + 0.5) * (1.0 / f32(divisor))); }

// Spare threads get a slot past the last.
fn seat_of(thread: u32, across: bool) -> Seat {
    let divisor = select(params.lanes, params.slots, across);
    let slow = quotient(thread, divisor);
    let fast = thread - slow * divisor;
    if thread >= params.slots * params.lanes {
        return Seat(params.slots, 0u);
    }
    return Seat(select(slow, fast, across), select(fast, slow, across));
}

// Each stage joins `radix` transforms of length `span`. The line starts at cell `old`, and goes to cell `fresh`.
# for radix in radices
fn stage{{ radix }}(lane: u32, span: u32, old: u32, fresh: u32) {
    let count = params.length / {{ radix }}u;
    for (var j = lane; j < count; j += params.lanes) {
        let phase = j - quotient(j, span) * span;
        var x = array(
            # for r in range(radix)
            take(old + (j + {{ r }}u * count) * params.slots),
            # endfor
        );
        if span > 1u {
            # for r in range(1, radix)
            x[{{ r }}] = multiply(x[{{ r }}], roots_load({{ r }}u * span - 1u + phase));
            # endfor
        }
        let y = butterfly{{ radix }}(x);
        let first = fresh + ((j - phase) * {{ radix }}u + phase) * params.slots;
        # for r in range(radix)
        put(first + {{ r }}u * span * params.slots, y[{{ r }}]);
        # endfor
    }
}
# endfor

// Any other radix, straight from the definition. Summing in runs keeps the rounding error low.
fn direct_stage(radix: u32, lane: u32, span: u32, old: u32, fresh: u32) {
    let count = quotient(params.length, radix);
    let joined = span * radix;
    for (var point = lane; point < params.length; point += params.lanes) {
        let block = quotient(point, joined);
        let k = point - block * joined;
        let j = block * span + k - quotient(k, span) * span;
        let turn = 2u * k * quotient(count, span);
        var angle = 0u;
        var total = T(0);
        for (var first = 0u; first < radix; first += 8u) {
            var part = T(0);
            for (var r = first; r < min(first + 8u, radix); r++) {
                let term = take(old + (j + r * count) * params.slots);
                part = add(part, multiply(term, roots_load(params.length - 1u + angle)));
                angle = min(angle + turn, angle + turn - 2u * params.length);
            }
            total = add(total, part);
        }
        put(fresh + point * params.slots, total);
    }
}

fn run(group: u32, thread: u32) {
    let reader = seat_of(thread, reads_across());
    if reader.slot < params.slots {
        var x = load(group * params.slots + reader.slot, reader.lane, params.lanes);
        # call(point) each(points)
        put((reader.lane + {{ point }} * params.lanes) * params.slots + reader.slot, x[{{ point }}]);
        # endcall
    }
    workgroupBarrier();

    let worker = seat_of(thread, true);
    var half = 0u;
    var pending = vec3(params.radices0, params.radices1, params.radices2);
    for (var span = 1u; span < params.length;) {
        let radix = pending.x & 0xffu;
        pending = (pending >> vec3(8u)) | (vec3(pending.yz, 0u) << vec3(24u));
        let old = half + worker.slot;
        half = HALF - half;
        if worker.slot < params.slots {
            switch radix {
                # for radix in radices
                case {{ radix }}u: { stage{{ radix }}(worker.lane, span, old, half + worker.slot); }
                # endfor
                default: { direct_stage(radix, worker.lane, span, old, half + worker.slot); }
            }
        }
        span *= radix;
        workgroupBarrier();
    }

    let writer = seat_of(thread, writes_across());
    if writer.slot < params.slots {
        var terms = Points();
        var mirrors = Points();
        # call(point) each(points)
        let k = writer.lane + {{ point }} * params.lanes;
        terms[{{ point }}] = take(half + k * params.slots + writer.slot);
        # if writes == "spectrum"
        let mirror = select(0u, params.length - k, k - 1u < params.length);
        mirrors[{{ point }}] = take(half + mirror * params.slots + writer.slot);
        # endif
        # endcall
        store(group * params.slots + writer.slot, writer.lane, params.lanes, params.length, terms, mirrors);
    }
}
