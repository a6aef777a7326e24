// A hash table of `members`, with linear probing. A slot is 0, or holds a member's position plus 1 in the bits of
// `position_mask`, and in the others more of its hash, which spares most comparisons.

struct Params { slots: u32, position_mask: u32, offset: u32, stride: u32, flip: u32, top_flip: u32 }

# include "sort/key.wgsl"

var<storage, read> members: Elements<T>;

const WORKGROUP_SIZE = 256u;

fn member_at(position: u32) -> T { return members_load(params.offset + position * params.stride); }

// NaN equals nothing.
fn can_match(x: T) -> bool { return {{ "!T_isnan(x)" if T.kind in "fc" else "true" }}; }

fn mixed(word: u32) -> u32 {
    let once = (word ^ (word >> 16u)) * 0x9e3779b1u;
    let twice = (once ^ (once >> 15u)) * 0x85ebca77u;
    return twice ^ (twice >> 13u);
}

// The first slot to try, and the bits that its entry has beside the position.
fn hash_of(key: Key) -> vec2<u32> {
    var hash = 0u;
    # for word in (["key"] if T.itemsize <= 4 else ["key.x", "key.y", "key.z", "key.w"][:T.itemsize // 4])
    hash = mixed(hash + {{ word }});
    # endfor
    return vec2(multiply_high(hash, params.slots), (hash * 0xc2b2ae3du) & ~params.position_mask);
}

fn slot_after(slot: u32) -> u32 { return select(slot + 1u, 0u, slot + 1u == params.slots); }

// Whether an entry that is not 0 stands for this key.
fn stands_for(entry: u32, key: Key, tag: u32) -> bool {
    if (entry & ~params.position_mask) != tag {
        return false;
    }
    return all(key_of(member_at((entry & params.position_mask) - 1u)) == key);
}
