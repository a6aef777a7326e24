//! types: all
// Casts between all dtypes, as NumPy makes them.

fn T_from_S(x: S) -> T {
    # if T == S
    return x;
    # elif T.kind == "b"
    return S_not_equal(x, S(0));
    # elif T.kind == "c" and S.kind == "c"
    return T(R_from_float{{ 4 * S.itemsize }}(x.re), R_from_float{{ 4 * S.itemsize }}(x.im));
    # elif T.kind == "c"
    return T(R_from_S(x), R_fence(R(0)));
    # elif S.kind == "c"
    return T_from_float{{ 4 * S.itemsize }}(x.re);
    # elif S.kind == "b" and T.kind == "f"
    // Unfenced, `x * select(0, 1, c)` would become a choice between x and 0, and lose NaN.
    return T_fence(T_select(T(0), T(1), x));
    # elif S.kind == "b"
    return T_select(T(0), T(1), x);
    # elif T.kind == "f" and S.itemsize < 4
    return T_from_int32(i32(x));
    # elif T.kind == "f"
    return T_fence(T_rounded_from_S(x));
    # elif S.kind == "f" and T.itemsize < 4
    return T_from_int32(int32_from_S(x));
    # elif S.kind == "f" and T.kind == "u"
    // As on x86, a negative number wraps. NaN and numbers that are too large give 0.
    # set signed = "int%d" % (8 * T.itemsize)
    let positive = T_select(T(0), T_truncated_from_S(S_abs(x)), S_less(x, S({{ 2.0 ** (8 * T.itemsize) }})));
    return T_select(positive, T_from_{{ signed }}({{ signed }}_from_S(x)), S_less(x, S(0)));
    # elif S.kind == "f"
    // As on x86, NaN and numbers out of range give the least integer.
    let fits = S_less(S_abs(x), S({{ 2 ** (8 * T.itemsize - 1) }}));
    return T_select(T({{ iinfo(T).min }}), T_truncated_from_S(x), fits);
    # elif S.itemsize == 8
    return T_from_words(S_to_words(x){{ "" if T.itemsize == 8 else ".x" }});
    # elif T.itemsize == 8
    return T_from_words(vec2(bitcast<u32>(x), {{ "bitcast<u32>(x >> 31u)" if S.kind == "i" else "0u" }}));
    # else
    return T_from_words(bitcast<u32>(x));
    # endif
}

// The two primitives, between types that the device has. S and T are 32 or 64 bits wide.
fn T_rounded_from_S(x: S) -> T { return T(x); }

// The result is arbitrary unless it fits.
fn T_truncated_from_S(x: S) -> T { return T(x); }
