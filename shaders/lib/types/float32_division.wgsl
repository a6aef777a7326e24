// Correctly rounded float32 division and square root. The built-in ones may be off by more than an ulp.

fn float32_divide(a: float32, b: float32) -> float32 {
    # if device.fused_fma
    // Markstein's method: the rounded reciprocal takes a quotient that is within an ulp to the rounded one. What
    // depends on `b` alone comes before the branch, so that quotients with one divisor share it.
    let inverse = float32_refined_inverse(b, float32_refined_inverse(b, 1.0 / b));
    let first = float32_multiply(a, inverse);
    let near = fma(fma(-b, first, a), inverse, first);
    var quotient = fma(fma(-b, near, a), inverse, near);
    // Between 2^-48 and 2^48 no quotient or remainder leaves the normal range. The reciprocal of a significand of all
    // ones is the only one that may be misrounded.
    let exponents = (vec2(bitcast<u32>(a), bitcast<u32>(b)) << vec2(1u)) - vec2(79u << 24u);
    if (max(exponents.x, exponents.y) >= (96u << 24u)) | ((~bitcast<u32>(b) & 0x7fffffu) == 0u) {
        quotient = float32_divide_in_integers(a, b);
    }
    return float32_fence(quotient);
    # else
    return float32_fence(float32_divide_in_integers(a, b));
    # endif
}

// A step of Newton's method.
fn float32_refined_inverse(b: float32, estimate: float32) -> float32 {
    let hidden = float32_fence(estimate);
    return fma(fma(-b, hidden, 1.0), estimate, hidden);
}

// A finite, non-zero magnitude as a significand in [2^23, 2^24) and a biased exponent.
fn float32_unpack(magnitude: u32) -> vec2<i32> {
    let shift = max(countLeadingZeros(magnitude), 8u) - 8u;
    return vec2(i32(((magnitude << shift) & 0x7fffffu) | 0x800000u), i32(max(magnitude >> 23u, 1u)) - i32(shift));
}

fn float32_divide_in_integers(a: float32, b: float32) -> float32 {
    let sign = (bitcast<u32>(a) ^ bitcast<u32>(b)) & 0x80000000u;
    let x = bitcast<u32>(a) & 0x7fffffffu;
    let y = bitcast<u32>(b) & 0x7fffffffu;
    if max(x - 1u, y - 1u) >= 0x7f7fffffu {
        let special = sign | select(0u, 0x7f800000u, x > y);
        return bitcast<f32>(select(special, 0x7fc00000u, (x == y) | (max(x, y) > 0x7f800000u)));
    }
    let dividend = float32_unpack(x);
    let divisor = float32_unpack(y);
    let doubled = u32(dividend.x < divisor.x);
    let numerator = dividend.x << doubled;
    let exponent = dividend.y - divisor.y + 127 - i32(doubled);

    // 25 bits of quotient. The estimate is off by a few units, so the remainder fits a word although its terms wrap.
    let inverse = 1.0 / f32(divisor.x);
    var quotient = i32(f32(numerator) * inverse * 16777216.0);
    quotient += i32(floor(f32((numerator << 24u) - quotient * divisor.x) * inverse + 0.5));
    let rest = (numerator << 24u) - quotient * divisor.x;
    quotient -= i32(rest < 0);

    let dropped = u32(clamp(2 - exponent, 1, 26));
    let kept = u32(quotient) >> dropped;
    let tail = ((u32(quotient) - (kept << dropped)) << 1u) | u32(rest != 0);
    let rounded = kept + u32(tail + (kept & 1u) > (1u << dropped));
    return bitcast<f32>(sign | min((u32(clamp(exponent, 1, 255) - 1) << 23u) + rounded, 0x7f800000u));
}

fn float32_sqrt(x: float32) -> float32 {
    # if device.fused_fma
    if bitcast<u32>(x) - (63u << 23u) < (128u << 23u) {
        let inverse = inverseSqrt(x);
        let first = float32_multiply(x, inverse);
        let near = float32_fence(fma(fma(-first, first, x), 0.5 * inverse, first));
        // Tuckerman's test: the root is the float r with below(r) * r < x <= r * above(r).
        let bits = bitcast<u32>(near);
        let up = fma(-near, bitcast<f32>(bits + 1u), x) > 0.0;
        let down = fma(-near, bitcast<f32>(bits - 1u), x) <= 0.0;
        return bitcast<f32>(bits + u32(up) - u32(down));
    }
    # endif
    return float32_fence(float32_sqrt_in_integers(x));
}

fn float32_sqrt_in_integers(x: float32) -> float32 {
    let bits = bitcast<u32>(x);
    if bits - 1u >= 0x7f7fffffu {
        return bitcast<f32>(select(bits, 0x7fc00000u, bits > 0x80000000u));
    }
    let parts = float32_unpack(bits);
    // The radicand is `scaled` * 2^23, which has a 24-bit root. Remainders fit a word although their terms wrap.
    let scaled = parts.x << u32(1 - (parts.y & 1));
    let estimate = sqrt(f32(scaled) * 8388608.0);
    var root = i32(estimate);
    root += i32(floor(f32((scaled << 23u) - root * root) / (2.0 * estimate) + 0.5));
    let rest = (scaled << 23u) - root * root;
    root += i32(rest > root) - i32(rest <= -root);
    return bitcast<f32>(((((parts.y + 127) >> 1u) - 1) << 23u) + root);
}
