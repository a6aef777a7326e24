// A sparse matrix times a dense one. A thread walks one stretch for one column, and its neighbours take the next columns.

# include "sparse/path.wgsl"

fn run(group: u32, thread: u32) {
    let index = group * WORKGROUP_SIZE + thread;
    let stretch = index / params.width;
    let column = index % params.width;
    if stretch >= params.stretches {
        return;
    }
    var place = place_of(stretch);
    let limit = min((stretch + 1u) * params.stretch, params.rows + params.entries);
    var sum = T(0);
    while place.row + place.entry < limit && place.row < params.rows {
        let stop = min(row_start(place.row + 1u), limit - place.row);
        for (; place.entry + 4u <= stop; place.entry += 4u) {
            # for k in range(4)
            let term{{ k }} = term(place.entry + {{ k }}u, column);
            # endfor
            sum = T_add(T_add(T_add(T_add(sum, term0), term1), term2), term3);
        }
        for (; place.entry < stop; place.entry++) {
            sum = T_add(sum, term(place.entry, column));
        }
        if place.row + place.entry < limit {
            out_store(place.row * params.width + column, sum);
            sum = T(0);
            place.row++;
        }
    }
    carries_store(index, sum);
}
