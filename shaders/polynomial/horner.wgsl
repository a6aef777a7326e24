    // The body of a function of `x`: the polynomial with the coefficients `terms`, highest power first.
    var sum = T({{ terms[0] }});
    # if T.itemsize == 8 and not device.native_float64
    // Each emulated operation is long, so unrolling would slow the compiler.
    var terms = array(T({{ terms[1:] | join("), T(") }}));
    for (var index = 0u; index < {{ terms | length - 1 }}u; index++) {
        sum = T_fma(sum, x, terms[index]);
    }
    # else
    # for term in terms[1:]
    sum = T_fma(sum, x, T({{ term }}));
    # endfor
    # endif
    return T_fence(sum);
