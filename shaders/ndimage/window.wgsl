// A window over a row-major array. `moving` says along which axes it has a span, a shift or a count of its own.
//
// A workgroup takes a tile of the result, so that its windows overlap in the cache. A thread takes four places, in
// consecutive rows if there are rows. The kernel declares `fn beyond() -> T`, the constant past the ends.

# set rank = moving | length
struct Params {
    offset: i32, taps: u32, rows: u32, tiles_across: u32, width_shift: u32,
    # for moves in moving
    count{{ loop.index0 }}: u32, stride{{ loop.index0 }}: i32,
    # if moves
    start{{ loop.index0 }}: i32, extent{{ loop.index0 }}: u32, room{{ loop.index0 }}: u32,
    positions{{ loop.index0 }}: u32, edges{{ loop.index0 }}: i32,
    # endif
    # endfor
}

var<storage, read> source: Elements<S>;
// Each tap's distance in memory from the window's corner. Then, for each moving axis, the taps' positions along it,
// and the elements that show before and after the array.
var<storage, read> table: array<i32>;

const WORKGROUP_SIZE = 256u;

struct Place {
    exists: bool,
    index: u32,
    // Whether the whole window lies in the array.
    inside: bool,
    // The address of the window's corner, and the part of it that the other axes make up.
    corner: i32,
    carried: i32,
    # for moves in moving
    at{{ loop.index0 }}: i32,
    # endfor
}

fn place_of(group: u32, thread: u32, lane: u32) -> Place {
    let width = params.count{{ rank - 1 }};
    # if rank == 1
    let row = 0u;
    let column = (4u * group + lane) * WORKGROUP_SIZE + thread;
    # else
    let down = group / params.tiles_across;
    let row = 4u * ((down * WORKGROUP_SIZE + thread) >> params.width_shift) + lane;
    let column = ((group - down * params.tiles_across) << params.width_shift) + (thread & ((1u << params.width_shift) - 1u));
    # endif
    var place = Place();
    place.exists = row < params.rows && column < width;
    place.index = row * width + column;
    place.at{{ rank - 1 }} = i32(min(column, width - 1u));
    var rest = min(row, params.rows - 1u);
    # for axis in range(rank - 2, 0, -1)
    place.at{{ axis }} = i32(rest % params.count{{ axis }});
    rest /= params.count{{ axis }};
    # endfor
    # if rank > 1
    place.at0 = i32(rest);
    # endif
    place.inside = true;
    place.carried = params.offset;
    # for moves in moving
    # set axis = loop.index0
    # if moves
    place.at{{ axis }} += params.start{{ axis }};
    place.inside &= bitcast<u32>(place.at{{ axis }}) < params.room{{ axis }};
    place.corner += place.at{{ axis }} * params.stride{{ axis }};
    # else
    place.carried += place.at{{ axis }} * params.stride{{ axis }};
    # endif
    # endfor
    place.corner += place.carried;
    return place;
}

fn seen_inside(place: Place, tap: u32) -> T {
    return T_from_S(source_load(bitcast<u32>(place.corner + table[tap])));
}

fn seen_anywhere(place: Place, tap: u32) -> T {
    var address = place.carried;
    var constant = false;
    # for moves in moving
    # if moves
    # set axis = loop.index0
    {
        var at = place.at{{ axis }} + table[params.positions{{ axis }} + tap];
        if bitcast<u32>(at) >= params.extent{{ axis }} {
            at = table[params.edges{{ axis }} + select(at - i32(params.extent{{ axis }}), at, at < 0)];
            constant |= at < 0;
        }
        address += max(at, 0) * params.stride{{ axis }};
    }
    # endif
    # endfor
    return T_select(T_from_S(source_load(bitcast<u32>(address))), beyond(), constant);
}
