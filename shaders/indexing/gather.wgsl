// Copies the rows that a fused operand points to.

# if across
// Several `lines` of `pitch` units select among the same lines of the source. Runs of 32 threads then go `across` them,
// `runs` to each, so that what one fetches is still in the cache for the others.
struct Params {
    lines: u32, lines_magic: u32, lines_shift: u32,
    runs: u32, runs_magic: u32, runs_shift: u32,
    pitch: u32, all_runs: u32,
}
# endif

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

// The unit, or the word of narrow units, that a thread writes in one turn. It may be past the end.
fn visited(launched: u32) -> u32 {
    # if across
    const RUN = 32u * PER_WORD;
    let column = divide_index(launched / 32u, params.lines_magic, params.lines_shift);
    let block = divide_index(column, params.runs_magic, params.runs_shift);
    let line = (block - column) * params.lines + launched / 32u;
    let own = (line * params.pitch + RUN - 1u) / RUN + column - block * params.runs;
    let is_needed = (launched / 32u < params.all_runs) & (own * RUN < (line + 1u) * params.pitch);
    return select((params.count + PER_WORD - 1u) / PER_WORD, own * 32u + launched % 32u, is_needed);
    # else
    return launched;
    # endif
}

fn run(group: u32, thread: u32) {
    missed = false;
    let last = params.count - 1u;
    # if nbytes < 4
    let word = visited(group * WORKGROUP_SIZE + thread);
    if word * PER_WORD <= last {
        out[word] = 0u
        # for turn in range(turns)
            | (fetch(min(word * PER_WORD + {{ turn }}u, last)) << {{ 8 * nbytes * turn }}u)
        # endfor
        ;
    }
    # else
    # for turn in range(turns)
    let index{{ turn }} = visited((group * {{ turns }}u + {{ turn }}u) * WORKGROUP_SIZE + thread);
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
