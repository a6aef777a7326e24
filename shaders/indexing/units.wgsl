// Elements that are only moved are raw bits, in units of `nbytes`. The kernel declares `source` and `out`.

alias Bits = {{ words_type(nbytes) }};
const PER_WORD = {{ [4 // nbytes, 1] | max }}u;

fn unit_at(place: u32) -> Bits {
    # if nbytes < 4
    return extractBits(source[place / PER_WORD], place % PER_WORD * {{ 8 * nbytes }}u, {{ 8 * nbytes }}u);
    # else
    return source[place];
    # endif
}
