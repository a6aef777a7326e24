// Reads `counts`. It has 256 entries for each tile, from count.wgsl, and then for each block, from accumulate.wgsl.

// How often `digit` occurs in a block of a row.
fn count_in_block(outer: u32, block: u32, digit: u32) -> u32 {
    let last_tile = min((block + 1u) * params.span, params.tiles) - 1u;
    return counts[(outer * params.tiles + last_tile) * 256u + digit];
}

// Where the count of `digit` in a row, up to the end of a block, is kept.
fn running_entry(outer: u32, block: u32, digit: u32) -> u32 {
    return (params.rows * params.tiles + outer * params.blocks + block) * 256u + digit;
}

// How often `digit` occurs in the blocks of a row before this one, and in all. A few are quicker to add up here.
fn count_in_row(outer: u32, block: u32, digit: u32) -> vec2<u32> {
    var found = vec2(0u);
    if params.accumulated {
        found.y = counts[running_entry(outer, params.blocks - 1u, digit)];
        if block != 0u {
            found.x = counts[running_entry(outer, block - 1u, digit)];
        }
    } else {
        for (var first = 0u; first < params.blocks; first += 8u) {
            # for k in range(8)
            let other{{ k }} = first + {{ k }}u;
            found += count_in_block(outer, other{{ k }}, digit) * vec2(u32(other{{ k }} < block), u32(other{{ k }} < params.blocks));
            # endfor
        }
    }
    return found;
}
