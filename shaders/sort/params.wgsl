// The parameters of every kernel of a radix pass. Rows are cut in tiles, and `span` tiles make a block.

struct Params {
    rows: u32, length: u32, tiles: u32, span: u32, blocks: u32,
    // Whether accumulate.wgsl runs.
    accumulated: bool,
    offset: u32, flip: u32, top_flip: u32,
    step: u32,
    last: bool,
    keeps_values: bool,
}
