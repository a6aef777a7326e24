// Reads the table that count.wgsl fills.

// How often `digit` occurs in a block of a row.
fn count_in_block(outer: u32, block: u32, digit: u32) -> u32 {
    let last_tile = min((block + 1u) * params.span, params.tiles) - 1u;
    return counts[(outer * params.tiles + last_tile) * 256u + digit];
}

fn pass_is_skipped() -> bool { return (varying_pairs[0] & (1u << (params.byte / 2u))) == 0u; }
