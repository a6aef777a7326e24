// Combines a term for each element of a fused operand, its bin, into that bin's entry in a table. The operand's last
// leaf walks the terms. A bin past the table is skipped.
//
// A term has one or more `pieces`, each for one word. A workgroup takes `span` tiles, and keeps slots of its own for
// words, so that a common bin is not one queue for the whole GPU. If the table `fits`, each word has one or several
// slots. Otherwise a slot belongs to the first word that asks for it, and most pieces go straight to the table. Then
// neighbouring threads take the pieces of a term, because their atomics travel together.

struct Params {
    count: u32,
    span: u32,
    bins: u32,
    // The logarithm of the number of slots for each word.
    spread: u32,
}

# include "fused/operand.wgsl"
# include "bins/labels.wgsl"

# set is_fixed = op == "add" and T.kind == "f"
# if stage != "count"
var<storage, read> terms: Elements<T>;
# include "bins/entries.wgsl"
# endif
# if stage == "rest"
// The table again: its top words no longer change, and plain loads are cached.
var<storage, read> tops: array<u32>;
# endif
var<storage, read_write> table: array<atomic<u32>>;
# include "indexing/fault.wgsl"

const WORKGROUP_SIZE = 256u;
const SLOTS = {{ slots }}u;
// The words of an entry that this stage fills, and those that get more than carries.
const WORDS = {{ words }}u;
const HELD = {{ held }}u;

var<workgroup> held: array<atomic<u32>, SLOTS>;
# if stage == "scale"
var<workgroup> is_needless: u32;
# endif
# if not fits
// The word that a slot belongs to, plus 1.
var<workgroup> owners: array<atomic<u32>, SLOTS>;
# endif

// Where one of this stage's words is in the table.
fn place_of(word: u32) -> u32 {
    # if stage == "scale"
    return scales_start() + 2u + word;
    # elif words == pitch
    return word;
    # else
    return word * {{ pitch }}u + {{ 1 if stage == "top" else 0 }}u;
    # endif
}

# if stage != "count"
// The word of the entry that a piece goes to, and its bits.
fn piece_of(term: T, piece: u32, bin: u32, scale: u32) -> vec2<u32> {
    # if stage == "scale"
    return vec2(0u, scale_of(term));
    # elif is_fixed
    return fixed_piece(term, scale, piece);
    # elif stage == "digits"
    let negative = T_to_words(term).y >= 0x80000000u;
    return vec2(piece, digit_at(bits64_negate_if(T_to_words(term), negative), i32(24u * piece), negative));
    # elif stage == "rest"
    return vec2(0u, select(0u, encode(term).x, encode(term).y == tops[2u * min(bin, params.bins - 1u) + 1u]));
    # elif T.itemsize == 8
    return vec2(piece, {{ "encode(term).y" if stage == "top" else "select(encode(term).x, encode(term).y, piece == 1u)" }});
    # else
    return vec2(0u, encode(term));
    # endif
}
# endif

# set atomic = "atomic" ~ {"count": "Add", "sum": "Add", "digits": "Add", "or": "Or", "xor": "Xor"}.get(stage, "Max")
# if stage == "digits"
// Whether adding `bits` has made a signed sum wrap. That is rare, as digits have 8 bits to spare.
fn wraps(old: u32, bits: u32) -> bool { return ((old ^ (old + bits)) & (bits ^ (old + bits))) >= 0x80000000u; }
# endif

// Follows up the atomic that found `old` in a word, or in its slot. It is apart, so that several can be under way.
fn carry(word: u32, old: u32, bits: u32) {
    # if stage == "digits"
    if wraps(old, bits) {
        let amount = select(256u, 0u - 256u, bits >= 0x80000000u);
        var pending = true;
        for (var step = 1u; step < WORDS; step++) {
            if pending && word % WORDS + step < WORDS {
                pending = wraps(atomicAdd(&table[word + step], amount), amount);
            }
        }
    }
    # endif
}

fn flush(word: u32, bits: u32) {
    if bits != 0u {
        carry(word, {{ atomic }}(&table[place_of(word)], bits), bits);
    }
}

// Returns what was there before.
fn deposit(bin: u32, piece: vec2<u32>, thread: u32) -> u32 {
    # if fits
    let slot = ((piece.x * params.bins + bin) << params.spread) | (thread & ((1u << params.spread) - 1u));
    return {{ atomic }}(&held[slot], piece.y);
    # else
    let word = bin * WORDS + piece.x;
    let slot = word % SLOTS;
    var owner = atomicLoad(&owners[slot]);
    if owner == 0u {
        let attempt = atomicCompareExchangeWeak(&owners[slot], 0u, word + 1u);
        owner = select(attempt.old_value, word + 1u, attempt.exchanged);
    }
    if owner == word + 1u {
        return {{ atomic }}(&held[slot], piece.y);
    }
    return {{ atomic }}(&table[place_of(word)], piece.y);
    # endif
}

# set lanes = 1 if fits else pieces
fn run(group: u32, thread: u32) {
    let shared_scale = {{ "common_scale()" if is_fixed else "0u" }};
    # if stage == "scale"
    if thread == 0u {
        is_needless = shared_scale;
    }
    if workgroupUniformLoad(&is_needless) != 0u {
        return;
    }
    # endif
    let used = {{ "(params.bins * HELD) << params.spread" if fits else "SLOTS" }};
    for (var first = 0u; first < used; first += WORKGROUP_SIZE) {
        atomicStore(&held[first + thread], 0u);
        # if not fits
        atomicStore(&owners[first + thread], 0u);
        # endif
    }
    workgroupBarrier();

    let start = row(0u);
    let last = params.count - 1u;
    var missed = false;
    for (var tile = group * params.span; tile < (group + 1u) * params.span; tile++) {
        # for turn in range(turns)
        let index{{ turn }} = (tile * {{ turns }}u + {{ turn }}u) * {{ 256 // lanes }}u + thread / {{ lanes }}u;
        let bin{{ turn }} = bin_of(element(start, min(index{{ turn }}, last)));
        # if stage != "count"
        let term{{ turn }} = terms_load(address{{ operand.leaves | length - 1 }}(start, min(index{{ turn }}, last)));
        # endif
        # endfor
        # for turn in range(turns)
        let scale{{ turn }} = {{ "scale_for(bin%d, shared_scale)" % turn if is_fixed and stage == "digits" else "0u" }};
        # endfor
        # for turn in range(turns)
        missed |= bin{{ turn }} >= params.bins;
        let counts{{ turn }} = bin{{ turn }} < params.bins && index{{ turn }} <= last && thread < {{ 256 // lanes * lanes }}u;
        # endfor
        for (var sweep = 0u; sweep < {{ pieces // lanes }}u; sweep++) {
            # for turn in range(turns)
            # if stage == "count"
            let piece{{ turn }} = vec2(0u, 1u);
            # else
            let piece{{ turn }} = piece_of(term{{ turn }}, sweep + thread % {{ lanes }}u, bin{{ turn }}, scale{{ turn }});
            # endif
            var old{{ turn }} = 0u;
            if counts{{ turn }} && piece{{ turn }}.y != 0u {
                old{{ turn }} = deposit(bin{{ turn }}, piece{{ turn }}, thread);
            }
            # endfor
            # for turn in range(turns)
            carry(bin{{ turn }} * WORDS + piece{{ turn }}.x, old{{ turn }}, piece{{ turn }}.y);
            # endfor
        }
    }
    workgroupBarrier();

    # if fits
    // A word's slots are joined in its first one, and then that goes to the table.
    let others = (1u << params.spread) - 1u;
    for (var first = 0u; first < select(used, 0u, others == 0u); first += WORKGROUP_SIZE) {
        let slot = first + thread;
        if slot < used && (slot & others) != 0u {
            let own = slot >> params.spread;
            let bits = atomicLoad(&held[slot]);
            carry(own % params.bins * WORDS + own / params.bins, {{ atomic }}(&held[slot & ~others], bits), bits);
        }
    }
    workgroupBarrier();
    for (var word = thread; word < params.bins * WORDS; word += WORKGROUP_SIZE) {
        if word % WORDS < HELD {
            flush(word, atomicLoad(&held[(word % WORDS * params.bins + word / WORDS) << params.spread]));
        }
    }
    # else
    for (var slot = thread; slot < SLOTS; slot += WORKGROUP_SIZE) {
        flush(atomicLoad(&owners[slot]) - 1u, atomicLoad(&held[slot]));
    }
    # endif
    report_if(missed);
}
