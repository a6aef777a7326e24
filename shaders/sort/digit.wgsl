// What a radix pass sorts by. `digits` is one of:
//   bytes       each byte of the key in turn
//   surveyed    only the bytes that survey.wgsl lists. The passes to spare are the first ones, and do nothing
//   pivots      where the key lies among a row's ascending pivots, in a single pass

# include "sort/key.wgsl"

# if digits == "pivots"
var<storage, read> guide: Elements<O>;

alias Rule = array<Key, {{ pivots }}>;

fn rule_for(outer: u32) -> Rule {
    return Rule(
        # for k in range(pivots)
        key_of(T_from_O(guide_load(outer * {{ pivots }}u + {{ k }}u))),
        # endfor
    );
}

fn digit_of(key: Key, rule: Rule) -> u32 {
    var digit = 0u;
    # for k in range(pivots)
    digit += u32(key_less(rule[{{ k }}], key)) + u32(!key_less(key, rule[{{ k }}]));
    # endfor
    return digit;
}
# else
var<storage, read> guide: array<u32>;

struct Rule { byte: u32, base: vec2<u32> }

fn rule_for(outer: u32) -> Rule {
    # if digits == "surveyed"
    return Rule(guide[3u + params.step], vec2(guide[0], guide[1]));
    # else
    return Rule(params.step, vec2(0u));
    # endif
}

fn digit_of(key: Key, rule: Rule) -> u32 {
    # if digits == "surveyed" and T.kind == "u"
    return key_byte({{ "bits64_subtract(key, rule.base)" if T.itemsize == 8 else "key - rule.base.x" }}, rule.byte);
    # else
    return key_byte(key, rule.byte);
    # endif
}
# endif

fn first_step() -> u32 { return {{ "guide[2]" if digits == "surveyed" else "0u" }}; }

// The first pass reads the source, and the others what the one before has written.
var<storage, read> source: Elements<T>;
var<storage, read> previous: Elements<O>;
