// How a pass reads and writes its lines. The data are sequences, indexed (outer, position, inner). A pass is one
// Stockham step with a large radix, `length`: line `column` of a sequence takes every `columns`-th position, and
// earlier passes have made transforms of length `done`. A thread loads `points_in` points of one line at a time,
// `lanes` apart, and stores `points_out`.
//
// `reads` is "complex", "real", "pairs" (neighbouring reals as one number), "hermitian" (half of a spectrum, mirrored)
// or "spectrum" (the same, tangled to half its length). `writes` is one of the first three, or "spectrum".

# from "fft/loops.wgsl" import each with context
# include "fft/arithmetic.wgsl"
# include "fft/butterflies.wgsl"

struct Params {
    source_offset: u32,
    out_offset: u32,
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
    first_filter: u32,
    // Whether the first term is known to be real.
    starts_real: bool,
    twiddles: bool,
    weighs_input: bool,
    weighs_output: bool,
    // Whether neighbouring threads take neighbouring lines, and not neighbouring points.
    reads_across: bool,
    writes_across: bool,
    scale_re: R,
    scale_im: R,
}

var<storage, read> source: Elements<{{ "R" if reads in ("real", "pairs") else "T" }}>;
var<storage, read> roots: Elements<T>;
var<storage, read> weights: Elements<T>;
var<storage, read_write> out: Elements<{{ "R" if writes in ("real", "pairs") else "T" }}>;

# for name in ("twiddles", "weighs_input", "weighs_output", "reads_across", "writes_across")
fn {{ name }}() -> bool { return {{ switches[name] | lower if switches else "params." ~ name }}; }
# endfor

// Whether any point lies past the stored elements at either end.
fn clips() -> bool { return {{ clips | lower }}; }

// Rows are whole sequences whose elements are neighbours in memory.
# for name in ("columns", "done", "source_step", "out_step")
fn {{ name }}() -> u32 { return {{ "1u" if in_rows else "params." ~ name }}; }
# endfor
fn line_length() -> u32 { return {{ "%du" % length if length else "params.length" }}; }

// A thread's line in its workgroup, and its first point there.
struct Seat { slot: u32, lane: u32 }

struct Line { outer: u32, column: u32, inner: u32, phase: u32 }

fn locate(line: u32) -> Line {
    # if in_rows
    return Line(line, 0u, 0u, 0u);
    # else
    let rest = divide_index(line, params.inner_magic, params.inner_shift);
    let outer = divide_index(rest, params.columns_magic, params.columns_shift);
    let column = rest - outer * params.columns;
    let phase = column - divide_index(column, params.done_magic, params.done_shift) * params.done;
    return Line(outer, column, line - rest * params.inner, phase);
    # endif
}

fn source_start(line: Line) -> u32 {
    return params.source_offset + line.outer * params.source_outer + line.inner * params.source_inner;
}

fn out_start(line: Line) -> u32 {
    return params.out_offset + line.outer * params.out_outer + line.inner * params.out_inner;
}

fn stored(start: u32, index: u32) -> T {
    let is_zero = clips() & (index >= params.source_count);
    let element = source_load(start + select(index, 0u, is_zero) * source_step());
    # if reads in ("real", "pairs")
    let z = T(element, R(0));
    # else
    let z = T(element.re, R_quick_multiply(element.im, params.source_sign));
    # endif
    return T_select(z, T(0), is_zero);
}

fn real_if(z: T, condition: bool) -> T { return T(z.re, R_select(z.im, R(0), condition)); }

// Points `position` and `-position` of a tangled spectrum.
fn tangled(start: u32, position: u32, root: T) -> array<T, 2> {
    let term = real_if(stored(start, position), position == 0u);
    return untangle(term, real_if(stored(start, params.extent - position), position == 0u), root);
}

fn input(start: u32, position: u32) -> T {
    # if reads == "pairs"
    return T(stored(start, 2u * position).re, stored(start, 2u * position + 1u).re);
    # elif reads == "hermitian"
    let mirror = params.extent - position;
    let z = real_if(stored(start, min(position, mirror)), position == 0u);
    return T_select(T(0), T_select(z, conjugate(z), mirror < position), position < params.extent);
    # elif reads == "spectrum"
    return T_select(T(0), tangled(start, position, unit_root(position))[0], position < params.extent);
    # else
    return stored(start, position);
    # endif
}

// Points past the line's end are 0.
fn load(index: u32, lane: u32, lanes: u32) -> array<T, {{ points_in }}> {
    let line = locate(min(index, params.lines - 1u));
    let start = source_start(line);
    let first = line.column + lane * columns();
    let step = lanes * columns();
    var x = array<T, {{ points_in }}>();
    # call(point) each(points_in)
    x[{{ point }}] = input(start, first + {{ point }} * step);
    # endcall
    if weighs_input() {
        # call(point) each(points_in)
        x[{{ point }}] = multiply(
            x[{{ point }}], weights_load(params.first_weight + min(first + {{ point }} * step, params.extent - 1u))
        );
        # endcall
    }
    # if reads == "complex" and length
    if twiddles() {
        // A root costs six products, so most are made from a near one and a far one.
        # for point in range(points_in)
        # if point < 4
        let near{{ point }} = unit_root((lane + {{ point }}u * lanes) * line.phase);
        x[{{ point }}] = multiply(x[{{ point }}], near{{ point }});
        # else
        # if point % 4 == 0
        let far{{ point // 4 }} = unit_root({{ point }}u * lanes * line.phase);
        # endif
        x[{{ point }}] = multiply(x[{{ point }}], multiply(near{{ point % 4 }}, far{{ point // 4 }}));
        # endif
        # endfor
    }
    # elif reads == "complex"
    if twiddles() {
        # call(point) each(points_in)
        x[{{ point }}] = multiply(x[{{ point }}], unit_root((lane + {{ point }} * lanes) * line.phase));
        # endcall
    }
    # endif
    return x;
}

// Points k and -k of a whole tangled spectrum.
fn load_mirrored(index: u32, k: u32, root: T) -> array<T, 2> {
    return tangled(source_start(locate(min(index, params.lines - 1u))), k, root);
}

fn output(start: u32, position: u32, term: T) {
    let z = T(R_quick_multiply(term.re, params.scale_re), R_quick_multiply(term.im, params.scale_im));
    # if writes == "pairs"
    out_store(start + 2u * position * out_step(), z.re);
    out_store(start + (2u * position + 1u) * out_step(), z.im);
    # else
    out_store(start + position * out_step(), z{{ ".re" if writes == "real" else "" }});
    # endif
}

fn store(index: u32, lane: u32, lanes: u32, terms: array<T, {{ points_out }}>) {
    if index < params.lines {
        let line = locate(index);
        let start = out_start(line);
        # if convolves
        // This pass is also the first of the transform back.
        let first = line.column * line_length() + lane;
        let step = lanes;
        # else
        let first = (line.column - line.phase) * line_length() + line.phase + lane * done();
        let step = lanes * done();
        # endif
        var y = terms;
        if weighs_output() {
            # call(point) each(points_out)
            y[{{ point }}] = multiply(
                y[{{ point }}], conjugate(weights_load(min(first + {{ point }} * step, params.out_count - 1u)))
            );
            # endcall
        }
        y[0] = real_if(y[0], params.starts_real && first == 0u);
        # call(point) each(points_out)
        if !clips() | ((lane + {{ point }} * lanes < line_length()) & (first + {{ point }} * step < params.out_count)) {
            output(start, first + {{ point }} * step, y[{{ point }}]);
        }
        # endcall
    }
}

// Terms k and `length - k` of a real sequence's spectrum, from points k and -k of a whole line.
fn store_mirrored(index: u32, k: u32, term: T, mirror: T, root: T) {
    if index < params.lines {
        let start = out_start(locate(index));
        let pair = untangle(term, mirror, root);
        output(start, k, pair[0]);
        output(start, line_length() - k, pair[1]);
    }
}
