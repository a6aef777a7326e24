// The target of a scatter, in units of `nbytes`.

# if nbytes < 4
var<storage, read_write> out: array<atomic<u32>>;

// Unlike the usual store, this one lets several threads write the same value to one element.
fn store_under(mask: u32, word: u32, bits: u32) {
    if mask == 0xffffffffu {
        atomicStore(&out[word], bits);
    } else if mask != 0u {
        atomicAnd(&out[word], bits | ~mask);
        atomicOr(&out[word], bits & mask);
    }
}
# else
var<storage, read_write> out: array<{{ words_type(nbytes) }}>;
# endif
