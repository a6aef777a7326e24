// How a pass reads and writes its lines. The data are sequences, indexed (outer, position, inner). A pass is one
// Stockham step with a large radix, `length`: line `column` of a sequence takes every `columns`-th position, and
// earlier passes have made transforms of length `done`. Each thread moves `points` points of one line, `lanes` apart.
//
// `reads` is "complex", "real", "pairs" (neighbouring reals as one number), "hermitian" (half of a spectrum, mirrored)
// or "spectrum" (the same, tangled to half its length). `writes` is one of the first three, or "spectrum".

# from "fft/loops.wgsl" import each with context
# include "fft/arithmetic.wgsl"
# include "fft/butterflies.wgsl"

struct Params {
    lines: u32,
    length: u32,
    inner: u32, inner_magic: u32, inner_shift: u32,
    columns: u32, columns_magic: u32, columns_shift: u32,
    done: u32, done_magic: u32, done_shift: u32,
    source_outer: u32, source_step: u32, source_inner: u32,
    // Stored elements past this count, and positions past `extent`, read as 0.
    source_count: u32,
    extent: u32,
    out_outer: u32, out_step: u32, out_inner: u32,
    out_count: u32,
    // -1 conjugates the input.
    source_sign: R,
    first_weight: u32,
    // Whether the first term is known to be real.
    starts_real: bool,
    twiddles: bool,
    weighs_input: bool,
    weighs_output: bool,
    // Whether neighbouring threads take neighbouring lines, and not neighbouring points.
    reads_across: bool,
    writes_across: bool,
    source_offset: u32,
    out_offset: u32,
    scale_re: R,
    scale_im: R,
}

var<storage, read> source: Elements<{{ "R" if reads in ("real", "pairs") else "T" }}>;
// The twiddles of each stage, from index `span - 1`; then, from `length - 1`, the roots of order 2 `length`.
var<storage, read> roots: Elements<T>;
var<storage, read> weights: Elements<T>;
var<storage, read_write> out: Elements<{{ "R" if writes in ("real", "pairs") else "T" }}>;

# for name in ("twiddles", "weighs_input", "weighs_output", "reads_across", "writes_across")
fn {{ name }}() -> bool { return {{ switches[name] | lower if switches else "params." ~ name }}; }
# endfor

// Whether any point lies past the stored elements at either end.
fn clips() -> bool { return {{ clips | lower }}; }

alias Points = array<T, {{ points }}>;

// A thread's line in its workgroup, and its first point there.
struct Seat { slot: u32, lane: u32 }

struct Line { outer: u32, column: u32, inner: u32, phase: u32 }

fn locate(line: u32) -> Line {
    let rest = divide_index(line, params.inner_magic, params.inner_shift);
    let outer = divide_index(rest, params.columns_magic, params.columns_shift);
    let column = rest - outer * params.columns;
    let phase = column - divide_index(column, params.done_magic, params.done_shift) * params.done;
    return Line(outer, column, line - rest * params.inner, phase);
}

fn stored(start: u32, index: u32) -> T {
    let is_zero = clips() & (index >= params.source_count);
    let element = source_load(start + select(index, 0u, is_zero) * params.source_step);
    # if reads in ("real", "pairs")
    let z = T(element, R(0));
    # else
    let z = T(element.re, R_quick_multiply(element.im, params.source_sign));
    # endif
    return T_select(z, T(0), is_zero);
}

fn real_if(z: T, condition: bool) -> T { return T(z.re, R_select(z.im, R(0), condition)); }

fn input(start: u32, position: u32) -> T {
    # if reads == "pairs"
    return T(stored(start, 2u * position).re, stored(start, 2u * position + 1u).re);
    # elif reads == "hermitian"
    let mirror = params.extent - position;
    let z = real_if(stored(start, min(position, mirror)), position == 0u);
    return T_select(T(0), T_select(z, conjugate(z), mirror < position), position < params.extent);
    # elif reads == "spectrum"
    let term = real_if(stored(start, position), position == 0u);
    let mirror = real_if(stored(start, params.extent - position), position == 0u);
    return T_select(T(0), untangle(term, mirror, unit_root(position)), position < params.extent);
    # else
    return stored(start, position);
    # endif
}

// Points past the line's end are arbitrary.
fn load(index: u32, lane: u32, lanes: u32) -> Points {
    let line = locate(min(index, params.lines - 1u));
    let start = params.source_offset + line.outer * params.source_outer + line.inner * params.source_inner;
    let first = line.column + lane * params.columns;
    let step = lanes * params.columns;
    var x = Points();
    # call(point) each(points)
    x[{{ point }}] = input(start, first + {{ point }} * step);
    # endcall
    if weighs_input() {
        # call(point) each(points)
        x[{{ point }}] = multiply(
            x[{{ point }}], weights_load(params.first_weight + min(first + {{ point }} * step, params.extent - 1u))
        );
        # endcall
    }
    # if reads == "complex"
    if twiddles() {
        # call(point) each(points)
        x[{{ point }}] = multiply(x[{{ point }}], unit_root((lane + {{ point }} * lanes) * line.phase));
        # endcall
    }
    # endif
    return x;
}

fn output(start: u32, position: u32, term: T) {
    let z = T(R_quick_multiply(term.re, params.scale_re), R_quick_multiply(term.im, params.scale_im));
    # if writes == "pairs"
    out_store(start + 2u * position * params.out_step, z.re);
    out_store(start + (2u * position + 1u) * params.out_step, z.im);
    # else
    out_store(start + position * params.out_step, z{{ ".re" if writes == "real" else "" }});
    # endif
}

// Only a spectrum needs `mirrors`, which holds point -k in the place of point k.
fn store(index: u32, lane: u32, lanes: u32, length: u32, terms: Points, mirrors: Points) {
    if index >= params.lines {
        return;
    }
    let line = locate(index);
    let start = params.out_offset + line.outer * params.out_outer + line.inner * params.out_inner;
    let first = (line.column - line.phase) * length + line.phase + lane * params.done;
    let step = lanes * params.done;
    var y = terms;
    # if writes == "spectrum"
    if lane == 0u {
        output(start, length, T(R_quick_multiply(R_quick_subtract(y[0].re, y[0].im), R(2)), R(0)));
    }
    var opposite = mirrors;
    # call(point) each(points)
    y[{{ point }}] = untangle(
        y[{{ point }}], opposite[{{ point }}], roots_load(length - 1u + min(lane + {{ point }} * lanes, length))
    );
    # endcall
    # else
    if weighs_output() {
        # call(point) each(points)
        y[{{ point }}] = multiply(
            y[{{ point }}], conjugate(weights_load(min(first + {{ point }} * step, params.out_count - 1u)))
        );
        # endcall
    }
    # endif
    y[0] = real_if(y[0], params.starts_real && first == 0u);
    # call(point) each(points)
    if !clips() | ((lane + {{ point }} * lanes < length) & (first + {{ point }} * step < params.out_count)) {
        output(start, first + {{ point }} * step, y[{{ point }}]);
    }
    # endcall
}
