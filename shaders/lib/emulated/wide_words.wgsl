// Unsigned arithmetic on 64 bits in a vec2<u32> and on 128 bits in a vec4<u32>, the low word first. None of it branches.
//
// A `sticky` shift sets the lowest bit if it dropped any that was set, which is all that rounding needs to know.

fn bits64_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn bits64_subtract(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> { return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
fn bits64_less(a: vec2<u32>, b: vec2<u32>) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }
fn bits64_negate_if(x: vec2<u32>, negate: bool) -> vec2<u32> { return select(x, bits64_subtract(vec2(0u), x), negate); }

fn bits64_product(a: u32, b: u32) -> vec2<u32> { return vec2(a * b, multiply_high(a, b)); }

fn bits64_multiply(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x * b.x, multiply_high(a.x, b.x) + a.x * b.y + a.y * b.x);
}

fn bits64_leading_zeros(x: vec2<u32>) -> u32 {
    return countLeadingZeros(select(x.y, x.x, x.y == 0u)) + select(0u, 32u, x.y == 0u);
}

// Counts are taken modulo 64. Bits cross between words in two shifts, because one shift cannot move by 32.
fn bits64_shift_left(x: vec2<u32>, count: u32) -> vec2<u32> {
    let near = count & 31u;
    let low = x.x << near;
    return select(vec2(low, (x.y << near) | ((x.x >> 1u) >> (near ^ 31u))), vec2(0u, low), (count & 32u) != 0u);
}

fn bits64_shift_right(x: vec2<u32>, count: u32) -> vec2<u32> {
    let near = count & 31u;
    let high = x.y >> near;
    return select(vec2((x.x >> near) | ((x.y << 1u) << (near ^ 31u)), high), vec2(high, 0u), (count & 32u) != 0u);
}

// For any count.
fn bits64_shift_sticky(x: vec2<u32>, count: u32) -> vec2<u32> {
    let near = min(count, 63u) & 31u;
    let moved = select(x, vec2(x.y, 0u), count >= 32u);
    let spilled = (moved << vec2(1u)) << vec2(near ^ 31u);
    let lost = spilled.x | select(0u, x.x, count >= 32u);
    return vec2((moved.x >> near) | spilled.y | min(lost, 1u), moved.y >> near);
}

// Within two ulp.
fn bits64_estimate(x: vec2<u32>) -> f32 { return f32(x.y) * 4294967296.0 + f32(x.x); }

// For a number in [0, 2^64).
fn bits64_truncate(x: f32) -> vec2<u32> {
    let high = floor(x * 0x1p-32f);
    return vec2(u32(x - high * 4294967296.0), u32(high));
}

// Quotients and roots are built from float32 estimates, each with a relative error under 2^-20. Times this factor, an
// estimate is too small, but by less than 2^-19: so every exact remainder is positive, and gives 18 or 19 more bits.
const UNDERESTIMATE = 0x0.fffffp0f;

// For factors below 2^63.
fn bits128_product(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    let low = bits64_product(a.x, b.x);
    let middle = bits64_add(bits64_add(bits64_product(a.x, b.y), bits64_product(a.y, b.x)), vec2(low.y, 0u));
    return vec4(low.x, middle.x, bits64_add(bits64_product(a.y, b.y), vec2(middle.y, 0u)));
}

fn bits128_add(a: vec4<u32>, b: vec4<u32>) -> vec4<u32> {
    let low = bits64_add(a.xy, b.xy);
    return vec4(low, bits64_add(bits64_add(a.zw, b.zw), vec2(u32(bits64_less(low, a.xy)), 0u)));
}

fn bits128_negate_if(x: vec4<u32>, negate: bool) -> vec4<u32> {
    let borrows = min(vec4(0u, x.x, x.x | x.y, x.x | x.y | x.z), vec4(1u));
    return select(x, vec4(0u) - x - borrows, negate);
}

// For a count below 128.
fn bits128_shift_sticky(x: vec4<u32>, count: u32) -> vec4<u32> {
    let by_two = count >= 64u;
    let by_one = (count & 32u) != 0u;
    let near = count & 31u;
    let halved = select(x, vec4(x.zw, 0u, 0u), by_two);
    let moved = select(halved, vec4(halved.yzw, 0u), by_one);
    let spilled = (moved << vec4(1u)) << vec4(near ^ 31u);
    let lost = spilled.x | select(0u, x.x | x.y, by_two) | select(0u, halved.x, by_one);
    return (moved >> vec4(near)) | vec4(spilled.y | min(lost, 1u), spilled.zw, 0u);
}
