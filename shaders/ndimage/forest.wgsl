// The foreground is packed 32 elements to a word, with a new word for each row. Each run of bits in a word is a node,
// named by the position of its first element; where a row's neighbours are not connected, each bit is one.
// A node's parent is never greater than it, so a root is its component's first element, whatever order threads ran in.

struct Params { words: u32, words_in_row: u32, width: u32, runs_connect: bool }

const WORKGROUP_SIZE = 256u;

fn node_starts(word: u32) -> u32 { return select(word, word & ~(word << 1u), params.runs_connect); }

// How far before one of a word's set bits its node begins.
fn distance_to_start(word: u32, bit: u32) -> u32 { return countLeadingZeros(node_starts(word) << (31u - bit)); }

// The position of the element in a word's lowest bit.
fn position_of(word_index: u32) -> u32 {
    let row = word_index / params.words_in_row;
    return row * params.width + 32u * (word_index - row * params.words_in_row);
}
