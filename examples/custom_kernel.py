"""Draws the Mandelbrot set with a loop written in WGSL, and measures its area."""

import greed_array as xp

escape_time = xp.elementwise_kernel(
    "re, im, limit: int32",
    """
    let c = vec2(re, im);
    var z = c;
    var steps = 0;
    while steps < limit && dot(z, z) <= 4.0 {
        z = squared(z) + c;
        steps += 1;
    }
    return steps;
    """,
    helpers="fn squared(z: vec2<T>) -> vec2<T> { return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y); }",
    returns=xp.int32,
    name="escape_time",
)

# A row and a column broadcast to the grid. "webgpu" also takes a software adapter; the cpu device cannot run WGSL.
with xp.config(device="webgpu"):
    re, im = xp.linspace(-2, 0.5, 600), xp.linspace(-1.25, 1.25, 600)[:, None]
inside = escape_time(re, im, 200) == 200

for row in inside[12::24, ::10].tolist():
    print("".join("#" if point else " " for point in row))
area = 2.5**2 * int(xp.count_nonzero(inside)) / inside.size
print(f"area: {area:.3f}")
# The set's area is about 1.507; points that need more than 200 steps to escape add a little.
assert 1.50 < area < 1.56
