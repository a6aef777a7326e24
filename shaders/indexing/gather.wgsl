// Copies the rows that a fused operand points to.

// If there are several `lines` of `pitch` units, which select among the same lines of the source, the workgroups go
// across them, so that what one fetches is still in the cache for the others.
struct Params { lines: u32, pitch: u32 }

# include "indexing/places.wgsl"
# include "indexing/units.wgsl"

var<storage, read> source: array<Bits>;
var<storage, read_write> out: array<Bits>;
# include "indexing/fault.wgsl"

var<private> missed: bool;

fn fetch(index: u32) -> Bits {
    let outer = divide_index(index, params.magic, params.shift);
    let start = row(outer);
    let position = position_of(start);
    missed |= position < 0;
    // Without a branch, so that a thread's loads overlap. The source is not empty, so its buffer has an element 0.
    let bits = unit_at(select(place_of(start, position, index - outer * params.length), 0u, position < 0));
    return select(bits, Bits(), position < 0);
}

const TILE = {{ turns }}u * WORKGROUP_SIZE;

fn tiles_in(units: u32) -> u32 { return (units + TILE - 1u) / TILE; }

fn run(launched: u32, thread: u32) {
    var group = launched;
    if params.lines > 1u {
        let column = launched / params.lines;
        let line = column / tiles_in(params.pitch) * params.lines + launched % params.lines;
        group = tiles_in(line * params.pitch) + column % tiles_in(params.pitch);
        if group >= tiles_in((line + 1u) * params.pitch) {
            return;
        }
    }
    missed = false;
    let last = params.count - 1u;
    # if nbytes < 4
    let word = group * WORKGROUP_SIZE + thread;
    if word * PER_WORD <= last {
        out[word] = 0u
        # for turn in range(turns)
            | (fetch(min(word * PER_WORD + {{ turn }}u, last)) << {{ 8 * nbytes * turn }}u)
        # endfor
        ;
    }
    # else
    # for turn in range(turns)
    let index{{ turn }} = (group * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread;
    let bits{{ turn }} = fetch(min(index{{ turn }}, last));
    # endfor
    # for turn in range(turns)
    if index{{ turn }} <= last {
        out[index{{ turn }}] = bits{{ turn }};
    }
    # endfor
    # endif
    report_if(missed);
}
