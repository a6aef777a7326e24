// Stores a constant, or a source that the last leaf walks, in the rows that a fused operand points to.
//
// `in_words`, a thread takes one word of a row of narrow units, so that only the row's ends keep what is beside them.
// If there are `rivals`, that is the most rows there can be, and a row is passed over if a later one has its place.

struct Params {
    # if is_constant
    bits0: u32, bits1: u32, bits2: u32, bits3: u32,
    # endif
    // In a row.
    units: u32,
}

# include "indexing/places.wgsl"

# if is_constant
fn value_at(start: Row, inner: u32) -> {{ words_type(nbytes) }} {
    let bits = vec4(params.bits0, params.bits1, params.bits2, params.bits3);
    return bits.{{ "xyzw"[:(nbytes + 3) // 4] }}{{ " & %du" % (256 ** nbytes - 1) if nbytes < 4 }};
}
# else
# include "indexing/units.wgsl"
var<storage, read> source: array<Bits>;

fn value_at(start: Row, inner: u32) -> Bits {
    return unit_at(address{{ operand.leaves | length - 1 }}(start, inner) >> params.joined);
}
# endif
# include "indexing/out.wgsl"
# include "indexing/fault.wgsl"

const TILE = {{ turns }}u * WORKGROUP_SIZE;

# if rivals
var<workgroup> places: array<u32, {{ rivals }}>;
var<workgroup> losers: array<atomic<u32>, {{ rivals }}>;

fn find_losers(group: u32, thread: u32) {
    let last = params.count - 1u;
    let last_row = divide_index(last, params.magic, params.shift);
    # for k in range(rivals // 256)
    let own{{ k }} = thread + {{ k }}u * WORKGROUP_SIZE;
    var place{{ k }} = 0xffffffffu;
    if own{{ k }} <= last_row {
        let start = row(own{{ k }});
        let position = position_of(start);
        place{{ k }} = select(place_of(start, position, 0u), place{{ k }}, position < 0);
    }
    places[own{{ k }}] = place{{ k }};
    atomicStore(&losers[own{{ k }}], 0u);
    # endfor
    workgroupBarrier();
    let stop = divide_index(min((group + 1u) * TILE - 1u, last), params.magic, params.shift);
    for (var outer = divide_index(group * TILE, params.magic, params.shift); outer <= stop; outer++) {
        let place = places[outer];
        if false{% for k in range(rivals // 256) %} | ((own{{ k }} > outer) & (place{{ k }} == place)){% endfor %} {
            atomicStore(&losers[outer], 1u);
        }
    }
    workgroupBarrier();
}
# endif

fn run(group: u32, thread: u32) {
    # if rivals
    find_losers(group, thread);
    # endif
    # for turn in range(turns)
    let index{{ turn }} = group * TILE + {{ turn }}u * WORKGROUP_SIZE + thread;
    let outer{{ turn }} = divide_index(min(index{{ turn }}, params.count - 1u), params.magic, params.shift);
    let inner{{ turn }} = min(index{{ turn }}, params.count - 1u) - outer{{ turn }} * params.length;
    let start{{ turn }} = row(outer{{ turn }});
    let position{{ turn }} = position_of(start{{ turn }});
    let writes{{ turn }} = (index{{ turn }} < params.count) & (position{{ turn }} >= 0){{ " & (atomicLoad(&losers[outer%d]) == 0u)" % turn if rivals }};
    # if not in_words
    let value{{ turn }} = value_at(start{{ turn }}, inner{{ turn }});
    # endif
    # endfor

    # if in_words
    # set per_word = 4 // nbytes
    let first = place_of(start0, position0, 0u);
    let word = first / {{ per_word }}u + inner0;
    var bits = 0u;
    var mask = 0u;
    # for k in range(per_word)
    let column{{ k }} = word * {{ per_word }}u + {{ k }}u - first;
    bits |= value_at(start0, min(column{{ k }}, params.units - 1u)) << {{ 8 * nbytes * k }}u;
    mask |= select(0u, {{ (256 ** nbytes - 1) * 256 ** (nbytes * k) }}u, writes0 & (column{{ k }} < params.units));
    # endfor
    store_under(mask, word, bits);
    # else
    # for turn in range(turns)
    if writes{{ turn }} {
        let place = place_of(start{{ turn }}, position{{ turn }}, inner{{ turn }});
        # if nbytes < 4
        let shift = place % {{ 4 // nbytes }}u * {{ 8 * nbytes }}u;
        store_under({{ 256 ** nbytes - 1 }}u << shift, place / {{ 4 // nbytes }}u, value{{ turn }} << shift);
        # else
        out[place] = value{{ turn }};
        # endif
    }
    # endfor
    # endif
    report_if(false{% for turn in range(turns) %} | (position{{ turn }} == -1){% endfor %});
}
