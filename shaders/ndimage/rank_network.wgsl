// The element of a given rank in each small window, by a network of comparisons on registers.

# include "ndimage/window.wgsl"
struct Params { fill: T }

var<storage, read_write> out: Elements<T>;

# include "ndimage/rank_key.wgsl"

# set lesser, greater = ("min", "max") if U == uint32 else ("U_minimum", "U_maximum")

// A loop keeps this rare path short, at the price of an array in memory. A variable is cleared on entry to its
// function, so this one has a function to itself.
fn keys_at_an_edge(place: Place) -> array<U, {{ count }}> {
    var keys = array<U, {{ count }}>();
    for (var tap = 0u; tap < params.taps; tap++) {
        keys[tap] = key_of(seen_anywhere(place, tap));
    }
    return keys;
}

fn chosen(place: Place) -> T {
    # for tap in range(count)
    var key{{ tap }} = U(0);
    # endfor
    if place.inside {
        # for tap in range(count)
        key{{ tap }} = key_of(seen_inside(place, {{ tap }}u));
        # endfor
    } else {
        let keys = keys_at_an_edge(place);
        # for tap in range(count)
        key{{ tap }} = keys[{{ tap }}];
        # endfor
    }
    # for low, high in comparisons
    { let low = {{ lesser }}(key{{ low }}, key{{ high }}); key{{ high }} = {{ greater }}(key{{ low }}, key{{ high }}); key{{ low }} = low; }
    # endfor
    return value_of(key{{ wanted }});
}

fn run(group: u32, thread: u32) {
    // The zero keeps a compiler from making four copies of the network.
    for (var lane = params.zero; lane < 4u; lane++) {
        let place = place_of(group, thread, lane);
        if place.exists {
            out_store(place.index, chosen(place));
        }
    }
}
