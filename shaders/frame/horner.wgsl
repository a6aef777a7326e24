// Horner's rule on `sum` and `x` in emulated float64. The zero keeps compilers from unrolling it.
{
    let coefficients = array({{ coefficients | join(", ") }});
    for (var term = params.zero; term < {{ coefficients | length }}u; term++) {
        sum = float64_fma(sum, x, float64_from_words(coefficients[term]));
    }
}
