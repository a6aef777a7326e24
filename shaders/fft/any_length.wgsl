// A pass of any length that fits: the radices are parameters, and the stages go back and forth between the halves
// of workgroup memory. There the workgroup's lines are interleaved.
//
// `roots` has the twiddles of each stage, from index `span - 1`; then, from `length - 1`, the roots of order 2 `length`.
// FXC refuses a barrier after a loop or a return that depends on the thread, so all threads go round every loop.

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
const HALF = {{ threads * points_in }}u;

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
    let slot = select(select(slow, fast, across), params.slots, thread >= params.slots * params.lanes);
    return Seat(slot, select(fast, slow, across));
}

// Each stage joins `radix` transforms of length `span`. The line starts at cell `old`, and goes to cell `fresh`.
# for radix in radices
fn stage{{ radix }}(seat: Seat, span: u32, old: u32, fresh: u32) {
    let count = params.length / {{ radix }}u;
    for (var taken = 0u; taken < count; taken += params.lanes) {
        let j = taken + seat.lane;
        if (j < count) & (seat.slot < params.slots) {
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
}
# endfor

// Any other radix, straight from the definition. Summing in runs keeps the rounding error low.
fn direct_stage(radix: u32, seat: Seat, span: u32, old: u32, fresh: u32) {
    let count = quotient(params.length, radix);
    let joined = span * radix;
    for (var taken = 0u; taken < params.length; taken += params.lanes) {
        let point = min(taken + seat.lane, params.length - 1u);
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
        if (taken + seat.lane < params.length) & (seat.slot < params.slots) {
            put(fresh + point * params.slots, total);
        }
    }
}

fn run(group: u32, thread: u32) {
    let reader = seat_of(thread, reads_across());
    var x = load(group * params.slots + min(reader.slot, params.slots - 1u), reader.lane, params.lanes);
    # call(point) each(points_in)
    if reader.slot < params.slots {
        put((reader.lane + {{ point }} * params.lanes) * params.slots + reader.slot, x[{{ point }}]);
    }
    # endcall
    workgroupBarrier();

    let worker = seat_of(thread, true);
    var half = 0u;
    var pending = vec3(params.radices0, params.radices1, params.radices2);
    for (var span = 1u; span < params.length;) {
        let radix = pending.x & 0xffu;
        pending = (pending >> vec3(8u)) | (vec3(pending.yz, 0u) << vec3(24u));
        let old = half + min(worker.slot, params.slots - 1u);
        half = HALF - half;
        // FXC takes four times as long over a `switch` here.
        # for radix in radices
        if radix == {{ radix }}u {
            stage{{ radix }}(worker, span, old, half + worker.slot);
        } else
        # endfor
        {
            direct_stage(radix, worker, span, old, half + worker.slot);
        }
        span *= radix;
        workgroupBarrier();
    }

    let writer = seat_of(thread, writes_across());
    if writer.slot < params.slots {
        let line = group * params.slots + writer.slot;
        let first = half + writer.slot;
        # if writes == "spectrum"
        for (var k = writer.lane; 2u * k <= params.length; k += params.lanes) {
            let mirror = take(first + select(params.length - k, 0u, k == 0u) * params.slots);
            store_mirrored(line, k, take(first + k * params.slots), mirror, roots_load(params.length - 1u + k));
        }
        # else
        var terms = array<T, {{ points_out }}>();
        # call(point) each(points_out)
        terms[{{ point }}] = take(first + (writer.lane + {{ point }} * params.lanes) * params.slots);
        # endcall
        store(line, writer.lane, params.lanes, terms);
        # endif
    }
}
