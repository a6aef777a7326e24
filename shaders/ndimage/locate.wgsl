// Finds a coordinate of type C among the elements of an axis, under each mode of _core/resampling.py.
// Modes share kernels, but only `periodic` ones hold the division, which is long where C is emulated.

struct Params { mode: u32 }

# for name in modes
const {{ name | upper | replace("-", "_") }} = {{ loop.index0 }}u;
# endfor

struct Location {
    // Whether the value there is interpolated at all.
    found: bool,
    // The first element under the spline, and the variable of its weights.
    first: i32,
    fraction: C,
}

// A coordinate outside [0, extent - 1], brought near it. Which way a reflection leaves it decides ties at order 0.
fn brought_near(coordinate: C, extent: i32, whole_period: i32) -> C {
    let length = C_from_int32(extent);
    # if not periodic
    return C_minimum(C_maximum(coordinate, C(-{{ far }})), C_add(length, C({{ far }})));
    # else
    let period = C_from_int32(whole_period);
    let distance = C_abs(coordinate);
    let left = C_subtract(distance, C_multiply(period, C_trunc(C_divide(distance, period))));
    let onward = C_minimum(C_maximum(left, C(0)), period);
    let back = C_subtract(period, onward);
    let before = C_signbit(coordinate);
    if params.mode == MIRROR {
        return C_select(back, onward, C_less(onward, C_select(length, C_subtract(length, C(1)), before)));
    }
    if params.mode == REFLECT && before {
        return C_select(C_subtract(onward, C(1)), back, C_less(length, onward));
    }
    if params.mode == REFLECT {
        return C_select(C_subtract(back, C(1)), onward, C_less(onward, length));
    }
    return C_select(onward, back, before);
    # endif
}

fn locate(given: C, last: C, extent: i32, period: i32) -> Location {
    var coordinate = given;
    // Negative numbers and NaN have greater bits than any extent.
    let outside = {{ "uint64" if C == float64 else "uint32" }}_less(C_to_bits(last), C_to_bits(given));
    if outside && !C_iszero(given) {
        if params.mode == CONSTANT || !C_isfinite(given) {
            return Location(false, 0, C(0));
        }
        coordinate = brought_near(given, extent, period);
    }
    # if order % 2 == 0
    coordinate = C_add(coordinate, C(0.5));
    # endif
    var floor = int32_truncated_from_C(coordinate);
    var fraction = C_subtract(coordinate, C_from_int32(floor));
    if outside && C_less(fraction, C(0)) {
        floor--;
        fraction = C_add(fraction, C(1));
    }
    return Location(true, floor - {{ order // 2 }}, fraction);
}

// The element that a position shows, or -1 for the constant.
fn element_at(position: i32, extent: i32) -> i32 {
    if bitcast<u32>(position) < bitcast<u32>(extent) {
        return position;
    }
    if params.mode == GRID_CONSTANT || params.mode == NEAREST {
        return select(-1, clamp(position, 0, extent - 1), params.mode == NEAREST);
    }
    let length = u32(extent);
    if params.mode == GRID_WRAP {
        return i32(select(u32(position) % length, length - 1u - u32(-1 - position) % length, position < 0));
    }
    let repeats_end = i32(params.mode == REFLECT);
    let period = max(2u * (length + u32(repeats_end) - 1u), 1u);
    let within = u32(select(position, -position - repeats_end, position < 0)) % period;
    return i32(select(period - within - u32(repeats_end), within, within < length));
}
