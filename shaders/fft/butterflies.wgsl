// `butterfly<radix>` for each of `radices`: a whole transform in registers.

# for radix, factor in butterflies(radices)
# set roots = roots_of_unity(radix)
fn butterfly{{ radix }}(x: array<T, {{ radix }}>) -> array<T, {{ radix }}> {
    # if radix == 2
    return array(add(x[0], x[1]), subtract(x[0], x[1]));

    # elif factor and gcd(factor, radix // factor) == 1
    // Good and Thomas's order needs no twiddles between coprime factors.
    # set other = radix // factor
    # for column in range(other)
    let column{{ column }} = butterfly{{ factor }}(array(
        # for row in range(factor)
        x[{{ (row * other + column * factor) % radix }}],
        # endfor
    ));
    # endfor
    # for row in range(factor)
    let row{{ row }} = butterfly{{ other }}(array(column{{ range(other) | join("[%d], column" % row) }}[{{ row }}]));
    # endfor
    return array(
        # for k in range(radix)
        row{{ k % factor }}[{{ k % other }}],
        # endfor
    );

    # elif factor
    # set other = radix // factor
    # for column in range(other)
    let column{{ column }} = butterfly{{ factor }}(array(x[{{ range(column, radix, other) | join("], x[") }}]));
    # endfor
    # for row in range(factor)
    let row{{ row }} = butterfly{{ other }}(array(
        # for column in range(other)
        # set term = "column%d[%d]" % (column, row)
        # set root = roots[row * column]
        # if root == 1
        {{ term }},
        # elif root.imag == -1
        times_minus_i({{ term }}),
        # else
        multiply({{ term }}, T(R({{ root.real }}), R({{ root.imag }}))),
        # endif
        # endfor
    ));
    # endfor
    return array(
        # for k in range(radix)
        row{{ k % factor }}[{{ k // factor }}],
        # endfor
    );

    # else
    // Terms k and -k share a sum of cosines and a sum of sines.
    # set half = range(1, radix // 2 + 1)
    var y = x;
    # for j in half
    let sum{{ j }} = add(x[{{ j }}], x[{{ radix - j }}]);
    let difference{{ j }} = times_minus_i(subtract(x[{{ radix - j }}], x[{{ j }}]));
    y[0] = add(y[0], sum{{ j }});
    # endfor
    # for k in half
    var even{{ k }} = x[0];
    var odd{{ k }} = scaled(difference1, R({{ roots[k].imag }}));
    # for j in half
    # set root = roots[j * k % radix]
    even{{ k }} = add_scaled(even{{ k }}, sum{{ j }}, R({{ root.real }}));
    # if j > 1
    odd{{ k }} = add_scaled(odd{{ k }}, difference{{ j }}, R({{ root.imag }}));
    # endif
    # endfor
    y[{{ k }}] = add(even{{ k }}, odd{{ k }});
    y[{{ radix - k }}] = subtract(even{{ k }}, odd{{ k }});
    # endfor
    return y;
    # endif
}
# endfor
