// Statements that declare `words0` and so on: `thread`'s share of the `size` elements at `first`, padded with the last.

# for k in range(items)
let at{{ k }} = first + min(thread + {{ k }}u * WORKGROUP_SIZE, size - 1u);
var words{{ k }} = Key();
# endfor
if params.step == first_step() {
    # for k in range(items)
    words{{ k }} = T_to_words(source_load(params.offset + at{{ k }}));
    # endfor
} else {
    # for k in range(items)
    words{{ k }} = O_to_words(previous_load(at{{ k }}));
    # endfor
}
