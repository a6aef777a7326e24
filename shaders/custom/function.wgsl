// A user's function as a fused expression calls it. The user's own text, `<function>_kernel_body`, follows.

fn {{ function }}(
    # for dtype in inputs
    operand{{ loop.index0 }}: {{ dtype.name }},
    # endfor
) -> T {
    // Floats are hidden going in and coming out, so that no arithmetic is shared or merged with the neighbours'.
    let result = {{ function }}_kernel_body(
        # for dtype in inputs
        # set operand = "operand%d" % loop.index0
        # if dtype.kind in "fc"
        # set words = words_type(dtype.itemsize)
        {{ dtype.name }}_from_words({{ dtype.name }}_to_words({{ operand }}) ^ {{ words }}(params.zero)),
        # else
        {{ operand }},
        # endif
        # endfor
    );
    # if T.kind == "c"
    return T(R_fence(result.re), R_fence(result.im));
    # elif T.kind == "f"
    return T_fence(result);
    # elif T.kind != "b" and T.itemsize < 4
    return T_wrap(result);
    # else
    return result;
    # endif
}
