// Runs a `Total` over the terms from `first` to `last` of four windows at once. A term is `taps_per_term` taps.
// The kernel declares `begin`, `with_term` and `finish`.

fn run(group: u32, thread: u32) {
    # for lane in range(4)
    let place{{ lane }} = place_of(group, thread, {{ lane }}u);
    # endfor
    if !place0.exists {
        return;
    }
    # for lane in range(4)
    var total{{ lane }} = begin(select(place0.index, place{{ lane }}.index, place{{ lane }}.exists));
    # endfor
    # for seen in ["seen_inside", "seen_anywhere"]
    {{ "if place0.inside & place1.inside & place2.inside & place3.inside" if loop.first else "else" }} {
        for (var term = params.first; term < params.last; term++) {
            # for lane in range(4)
            total{{ lane }} = with_term(
                total{{ lane }},
                term,
                # for tap in range(taps_per_term)
                {{ seen }}(place{{ lane }}, {{ taps_per_term }}u * term + {{ tap }}u),
                # endfor
            );
            # endfor
        }
    }
    # endfor
    # for lane in range(4)
    if place{{ lane }}.exists {
        finish(place{{ lane }}.index, total{{ lane }});
    }
    # endfor
}
