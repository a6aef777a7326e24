// The exponent field of infinity and NaN.
const NOT_FINITE = {{ 2 * finfo(T).maxexp - 1 }}u;

// A float's exponent field, which counts as 1 for subnormals and +0. It is 0 for -0 alone, which changes no sum.
fn scale_of(x: T) -> u32 {
    return max(T_size(x) >> {{ finfo(T).nmant % 32 }}u, u32(!(T_iszero(x) & T_signbit(x))));
}
