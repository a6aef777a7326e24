// Written by tools/coefficients.py. Do not edit.

fn float32_log2_e() -> float32 { return float32(1.442695); }
fn float32_log10_e() -> float32 { return float32(0.4342945); }
fn float32_two_over_pi() -> float32 { return float32(0.63661975); }
fn float32_pi() -> float32 { return float32(3.1415927); }
fn float32_ln2() -> float32 { return float32(0.6931472); }
fn float32_ln2_high() -> float32 { return float32(0.69314575); }
fn float32_ln2_low() -> float32 { return float32(1.4286068e-06); }
fn float32_log10_2_high() -> float32 { return float32(0.3010254); }
fn float32_log10_2_low() -> float32 { return float32(4.605039e-06); }
fn float32_half_pi() -> float32 { return float32(1.5707964); }
fn float32_half_pi_low() -> float32 { return float32(-4.371139e-08); }
fn float32_half_pi_lowest() -> float32 { return float32(-1.7151245e-15); }
fn float32_two_thirds() -> float32 { return float32(0.6666667); }
fn float32_two_thirds_low() -> float32 { return float32(-1.9868216e-08); }

// expm1(x) = x + x^2 P(x) on [-0.3468, 0.3468], to 26.1 bits.
fn float32_expm1_polynomial(x: float32) -> float32 {
    var sum = float32(0.0013862116);
    sum = float32_fma(sum, x, float32(0.008366685));
    sum = float32_fma(sum, x, float32(0.04166753));
    sum = float32_fma(sum, x, float32(0.16666542));
    sum = float32_fma(sum, x, float32(0.49999997));
    return sum;
}

// log1p(x) = x + x^2 P(x) on [-0.293, 0.4143], to 27.7 bits.
fn float32_log1p_polynomial(x: float32) -> float32 {
    var sum = float32(-0.07480559);
    sum = float32_fma(sum, x, float32(0.12829593));
    sum = float32_fma(sum, x, float32(-0.13264216));
    sum = float32_fma(sum, x, float32(0.14195159));
    sum = float32_fma(sum, x, float32(-0.16608086));
    sum = float32_fma(sum, x, float32(0.20001243));
    sum = float32_fma(sum, x, float32(-0.25001603));
    sum = float32_fma(sum, x, float32(0.33333337));
    sum = float32_fma(sum, x, float32(-0.49999988));
    return sum;
}

// 2 atanh(x) = 2 x + 2/3 x^3 + x^5 P(x^2) on [0, 0.1716], to 36.7 bits.
fn float32_atanh_polynomial(x: float32) -> float32 {
    var sum = float32(0.23424737);
    sum = float32_fma(sum, x, float32(0.2854684));
    sum = float32_fma(sum, x, float32(0.40000156));
    return sum;
}

// sin(x) = x + x^3 P(x^2) on [0, 0.805], to 27.6 bits.
fn float32_sin_polynomial(x: float32) -> float32 {
    var sum = float32(-0.00019496941);
    sum = float32_fma(sum, x, float32(0.008332021));
    sum = float32_fma(sum, x, float32(-0.16666652));
    return sum;
}

// cos(x) = 1 + x^2 P(x^2) on [0, 0.805], to 32.6 bits.
fn float32_cos_polynomial(x: float32) -> float32 {
    var sum = float32(2.4412735e-05);
    sum = float32_fma(sum, x, float32(-0.0013887134));
    sum = float32_fma(sum, x, float32(0.04166664));
    sum = float32_fma(sum, x, float32(-0.5));
    return sum;
}

// asin(x) = x + x^3 P(x^2) on [0, 0.5], to 27.6 bits.
fn float32_asin_polynomial(x: float32) -> float32 {
    var sum = float32(0.042108715);
    sum = float32_fma(sum, x, float32(0.024211599));
    sum = float32_fma(sum, x, float32(0.04546455));
    sum = float32_fma(sum, x, float32(0.07495334));
    sum = float32_fma(sum, x, float32(0.16666752));
    return sum;
}

// atan(x) = x + x^3 P(x^2) on [0, 1], to 25.6 bits.
fn float32_atan_polynomial(x: float32) -> float32 {
    var sum = float32(0.002841484);
    sum = float32_fma(sum, x, float32(-0.016049758));
    sum = float32_fma(sum, x, float32(0.04269273));
    sum = float32_fma(sum, x, float32(-0.07508143));
    sum = float32_fma(sum, x, float32(0.10645326));
    sum = float32_fma(sum, x, float32(-0.14205821));
    sum = float32_fma(sum, x, float32(0.19993135));
    sum = float32_fma(sum, x, float32(-0.33333126));
    return sum;
}

fn float64_log2_e() -> float64 { return float64(1.4426950408889634); }
fn float64_log10_e() -> float64 { return float64(0.4342944819032518); }
fn float64_two_over_pi() -> float64 { return float64(0.6366197723675814); }
fn float64_pi() -> float64 { return float64(3.141592653589793); }
fn float64_ln2() -> float64 { return float64(0.6931471805599453); }
fn float64_ln2_high() -> float64 { return float64(0.6931471805598903); }
fn float64_ln2_low() -> float64 { return float64(5.497923018708371e-14); }
fn float64_log10_2_high() -> float64 { return float64(0.30102999566383914); }
fn float64_log10_2_low() -> float64 { return float64(1.42050232272661e-13); }
fn float64_half_pi() -> float64 { return float64(1.5707963267948966); }
fn float64_half_pi_low() -> float64 { return float64(6.123233995736766e-17); }
fn float64_half_pi_lowest() -> float64 { return float64(-1.4973849048591698e-33); }
fn float64_two_thirds() -> float64 { return float64(0.6666666666666666); }
fn float64_two_thirds_low() -> float64 { return float64(3.700743415417188e-17); }

// expm1(x) = x + x^2 P(x) on [-0.3468, 0.3468], to 55.5 bits.
fn float64_expm1_polynomial(x: float64) -> float64 {
    var sum = float64(2.505720602535413e-08);
    sum = float64_fma(sum, x, float64(2.762632263307906e-07));
    sum = float64_fma(sum, x, float64(2.755739651899947e-06));
    sum = float64_fma(sum, x, float64(2.480150447123126e-05));
    sum = float64_fma(sum, x, float64(0.00019841269731657186));
    sum = float64_fma(sum, x, float64(0.0013888888932347286));
    sum = float64_fma(sum, x, float64(0.00833333333338351));
    sum = float64_fma(sum, x, float64(0.041666666666573725));
    sum = float64_fma(sum, x, float64(0.166666666666666));
    sum = float64_fma(sum, x, float64(0.5000000000000006));
    return sum;
}

// log1p(x) = x + x^2 P(x) on [-0.293, 0.4143], to 56.5 bits.
fn float64_log1p_polynomial(x: float64) -> float64 {
    var sum = float64(0.025672384127931203);
    sum = float64_fma(sum, x, float64(-0.059480415305913005));
    sum = float64_fma(sum, x, float64(0.06528752331690009));
    sum = float64_fma(sum, x, float64(-0.05699267733361523));
    sum = float64_fma(sum, x, float64(0.05663789626055864));
    sum = float64_fma(sum, x, float64(-0.061911971000491096));
    sum = float64_fma(sum, x, float64(0.06684897071598239));
    sum = float64_fma(sum, x, float64(-0.07150190775197626));
    sum = float64_fma(sum, x, float64(0.07691536367474557));
    sum = float64_fma(sum, x, float64(-0.08332852135818371));
    sum = float64_fma(sum, x, float64(0.09090921723468642));
    sum = float64_fma(sum, x, float64(-0.10000018301957966));
    sum = float64_fma(sum, x, float64(0.11111111281630241));
    sum = float64_fma(sum, x, float64(-0.12499999596348434));
    sum = float64_fma(sum, x, float64(0.14285714276397057));
    sum = float64_fma(sum, x, float64(-0.1666666667149996));
    sum = float64_fma(sum, x, float64(0.20000000000112697));
    sum = float64_fma(sum, x, float64(-0.24999999999973335));
    sum = float64_fma(sum, x, float64(0.3333333333333295));
    sum = float64_fma(sum, x, float64(-0.5000000000000004));
    return sum;
}

// 2 atanh(x) = 2 x + 2/3 x^3 + x^5 P(x^2) on [0, 0.1716], to 66.2 bits.
fn float64_atanh_polynomial(x: float64) -> float64 {
    var sum = float64(0.1320077470212684);
    sum = float64_fma(sum, x, float64(0.1325630234676323));
    sum = float64_fma(sum, x, float64(0.15386781381283163));
    sum = float64_fma(sum, x, float64(0.18181783792635137));
    sum = float64_fma(sum, x, float64(0.22222222527268787));
    sum = float64_fma(sum, x, float64(0.28571428570052454));
    sum = float64_fma(sum, x, float64(0.4000000000000237));
    return sum;
}

// sin(x) = x + x^3 P(x^2) on [0, 0.805], to 57.3 bits.
fn float64_sin_polynomial(x: float64) -> float64 {
    var sum = float64(1.5887525810268322e-10);
    sum = float64_fma(sum, x, float64(-2.5050596776832922e-08));
    sum = float64_fma(sum, x, float64(2.755731265059038e-06));
    sum = float64_fma(sum, x, float64(-0.00019841269826763918));
    sum = float64_fma(sum, x, float64(0.008333333333318529));
    sum = float64_fma(sum, x, float64(-0.16666666666666616));
    return sum;
}

// cos(x) = 1 + x^2 P(x^2) on [0, 0.805], to 63.2 bits.
fn float64_cos_polynomial(x: float64) -> float64 {
    var sum = float64(-1.1352210903654778e-11);
    sum = float64_fma(sum, x, float64(2.087557666886986e-09));
    sum = float64_fma(sum, x, float64(-2.755731324850616e-07));
    sum = float64_fma(sum, x, float64(2.4801587285555997e-05));
    sum = float64_fma(sum, x, float64(-0.0013888888888867624));
    sum = float64_fma(sum, x, float64(0.04166666666666656));
    sum = float64_fma(sum, x, float64(-0.5));
    return sum;
}

// asin(x) = x + x^3 P(x^2) on [0, 0.5], to 55.8 bits.
fn float64_asin_polynomial(x: float64) -> float64 {
    var sum = float64(0.031810453403294824);
    sum = float64_fma(sum, x, float64(-0.01607383790383481));
    sum = float64_fma(sum, x, float64(0.01943131839174411));
    sum = float64_fma(sum, x, float64(0.006563739590418124));
    sum = float64_fma(sum, x, float64(0.012160885731621687));
    sum = float64_fma(sum, x, float64(0.013886506972986382));
    sum = float64_fma(sum, x, float64(0.017359576505477373));
    sum = float64_fma(sum, x, float64(0.022371766438304318));
    sum = float64_fma(sum, x, float64(0.030381958797878136));
    sum = float64_fma(sum, x, float64(0.044642856836047275));
    sum = float64_fma(sum, x, float64(0.0750000000032883));
    sum = float64_fma(sum, x, float64(0.16666666666665433));
    return sum;
}

// atan(x) = x + x^3 P(x^2) on [0, 1], to 54.7 bits.
fn float64_atan_polynomial(x: float64) -> float64 {
    var sum = float64(-1.9679704878205957e-05);
    sum = float64_fma(sum, x, float64(0.00021750651076053184));
    sum = float64_fma(sum, x, float64(-0.0011398617770397238));
    sum = float64_fma(sum, x, float64(0.00379107896597057));
    sum = float64_fma(sum, x, float64(-0.009065792879463718));
    sum = float64_fma(sum, x, float64(0.016820883866726817));
    sum = float64_fma(sum, x, float64(-0.025671478062229917));
    sum = float64_fma(sum, x, float64(0.03395100757075018));
    sum = float64_fma(sum, x, float64(-0.04085892083728984));
    sum = float64_fma(sum, x, float64(0.04670950325311018));
    sum = float64_fma(sum, x, float64(-0.05238210471541089));
    sum = float64_fma(sum, x, float64(0.058770430979069886));
    sum = float64_fma(sum, x, float64(-0.0666580921875936));
    sum = float64_fma(sum, x, float64(0.07692205738901457));
    sum = float64_fma(sum, x, float64(-0.09090900526802216));
    sum = float64_fma(sum, x, float64(0.11111110632519945));
    sum = float64_fma(sum, x, float64(-0.14285714269508723));
    sum = float64_fma(sum, x, float64(0.1999999999971772));
    sum = float64_fma(sum, x, float64(-0.33333333333331583));
    return sum;
}

// The bits of 2/pi, after eight zeros.
const TWO_OVER_PI_BITS = array(
    0x00a2f983u, 0x6e4e4415u, 0x29fc2757u, 0xd1f534ddu, 0xc0db6295u, 0x993c4390u, 0x41fe5163u, 0xabdebbc5u,
    0x61b7246eu, 0x3a424dd2u, 0xe006492eu, 0xea09d192u, 0x1cfe1debu, 0x1cb129a7u, 0x3ee88235u, 0xf52ebb44u,
    0x84e99c70u, 0x26b45f7eu, 0x413991d6u, 0x39835339u, 0xf49c845fu, 0x8bbdf928u, 0x3b1ff897u, 0xffde0598u,
    0x0fef2f11u, 0x8b5a0a6du, 0x1f6d367eu, 0xcf27cb09u, 0xb74f463fu, 0x669e5feau, 0x2d7527bau, 0xc7ebe5f1u,
    0x7b3d0739u, 0xf78a5292u, 0xea6bfb5fu, 0xb11f8d5du, 0x08560330u, 0x46fc7b6bu,
);
