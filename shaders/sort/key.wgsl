// Keys: unsigned words, the least significant first, in the order that values sort in.
// The kernel declares the parameters `flip` and `top_flip`, which `kernels/keys.py` works out.

# set words = (T.itemsize + 3) // 4
alias Key = {{ words_type(T.itemsize) }};

# if T.kind in "fc"
// No number's key comes within three of the greatest, which leaves room for the kinds of NaN.
fn nan_key(kind: u32) -> {{ words_type(R.itemsize) }} { return {{ words_type(R.itemsize) }}(0xfffffffdu + kind); }

fn real_key(x: R) -> {{ words_type(R.itemsize) }} { return select(U_to_words(R_order(x)), nan_key(2u), R_isnan(x)); }
# endif

fn key_of(x: T) -> Key {
    # if T.kind == "c"
    // As in NumPy: numbers, then x + NaN j by x, then NaN + y j by y, then NaN + NaN j.
    let re = real_key(x.re);
    let im = real_key(x.im);
    let major = select(re, nan_key(u32(R_isnan(x.re))), T_isnan(x));
    let minor = select(im, re, R_isnan(x.im));
    let key = Key(minor, major);
    # elif T.kind == "f"
    let key = real_key(x);
    # else
    let key = T_to_words(x);
    # endif
    return key ^ Key({{ "params.flip, " * (words - 1) }}params.top_flip);
}

fn key_less(a: Key, b: Key) -> bool {
    # if words == 1
    return a < b;
    # else
    var less = a.x < b.x;
    # for word in range(1, words)
    less = (a[{{ word }}] < b[{{ word }}]) | ((a[{{ word }}] == b[{{ word }}]) & less);
    # endfor
    return less;
    # endif
}

fn key_byte(key: Key, byte: u32) -> u32 {
    # if words == 1
    let word = key;
    # elif words == 2
    let word = select(key.x, key.y, byte >= 4u);
    # else
    let half = select(key.xy, key.zw, byte >= 8u);
    let word = select(half.x, half.y, (byte & 4u) != 0u);
    # endif
    return (word >> (byte % 4u * 8u)) & 0xffu;
}
