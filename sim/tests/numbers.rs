//! Checks the formatting and parsing of numbers against the standard library's exact conversions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript_sim::number::{parse_float, parse_int, write_fixed, write_general};
use tscript_sim::{IntWidth, Notation, NumberRules, Overflow, Precision, TextToInt, Truth, Value};

/// Formats as C's `%g` does, following its definition in terms of `%e` and `%f`.
fn reference(x: f64, digits: usize) -> String {
    let without_zeros = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let scientific = format!("{x:.*e}", digits - 1);
    let (figures, exponent) = scientific.split_once('e').expect("a finite number");
    match exponent.parse::<i32>().expect("an exponent") {
        exponent if (-4..digits as i32).contains(&exponent) => {
            without_zeros(&format!("{x:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{}{:02}", without_zeros(figures), if exponent < 0 { '-' } else { '+' }, exponent.abs()),
    }
}

/// Generates finite numbers of any size and of the sizes that games use, many of them near a rounding tie.
fn number() -> impl Strategy<Value = f64> {
    prop_oneof![
        any::<u64>().prop_map(f64::from_bits),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        any::<i32>().prop_map(f64::from),
        (any::<i32>(), 0..32, -12..12)
            .prop_map(|(int, shift, power)| (f64::from(int >> shift) + 0.5) * libm::exp10(f64::from(power))),
        (any::<i32>(), 0..32, 0..30).prop_map(|(int, shift, power)| f64::from(int >> shift) / f64::from(1 << power)),
    ]
    .prop_filter("finite, and not rounded to a subnormal", |x| x.abs() < 1e308 && !x.is_subnormal())
}

/// Formats as `%g` does in [`Notation::Microsoft`], with integer arithmetic on the first 17 digits.
fn microsoft_reference(x: f64, digits: usize) -> String {
    let scientific = format!("{x:.16e}");
    let (figures, exponent) = scientific.split_once('e').expect("a finite number");
    let figures: i64 = figures.replace('.', "").parse().expect("digits");
    let unit = 10_i64.pow(17 - digits as u32);
    let rounded = (figures + figures.signum() * unit / 2) / unit;
    let power = exponent.parse::<i32>().expect("an exponent") + 1 - digits as i32;
    let standard = reference(format!("{rounded}e{power}").parse().expect("a number"), digits);
    match standard.split_once('e') {
        Some((figures, exponent)) => format!("{figures}e{}{:0>3}", &exponent[..1], &exponent[1..]),
        None => standard,
    }
}

fn text_of(x: f64, digits: usize, rules: &NumberRules) -> String {
    if rules.notation == Notation::Standard { reference(x, digits) } else { microsoft_reference(x, digits) }
}

const STANDARD: NumberRules = NumberRules {
    precision: Precision::Six,
    notation: Notation::Standard,
    other_text_is_zero: false,
    truth: Truth::Numbers,
    overflow: Overflow::SaturatesAt64,
    width: IntWidth::Signed64,
    int_result_reads_as_single: false,
    ints_print_wide: false,
    variable_text_int: TextToInt::Prefix,
    large_variable_is_lowest: false,
    long_variable_is_zero: false,
    result_text_int_is_unsigned: false,
};
const MICROSOFT: NumberRules = NumberRules { notation: Notation::Microsoft, overflow: Overflow::Wraps, ..STANDARD };

fn rules() -> impl Strategy<Value = NumberRules> {
    proptest::sample::select(vec![
        STANDARD,
        NumberRules { precision: Precision::Nine, ..STANDARD },
        NumberRules { truth: Truth::AllButZeroWords, ..STANDARD },
        MICROSOFT,
        NumberRules { other_text_is_zero: true, ..MICROSOFT },
    ])
}

fn lazy(x: f64, rules: &NumberRules) -> Value {
    Value::lazy_float(x, rules.precision, rules.notation)
}

/// Asserts that a lazily formatted value behaves exactly as its text does.
fn assert_reads_as(value: &Value, text: &str, rules: &NumberRules) {
    let answers = |value: &Value| {
        let floats = (
            value.to_float(rules).to_bits(),
            value.to_double(rules).to_bits(),
            value.to_vector(rules).map(f32::to_bits),
        );
        (
            value.to_text(rules),
            floats,
            value.prefix_int(rules),
            value.prefix_long(rules),
            value.is_true(rules),
            value.is_text(),
        )
    };
    assert_eq!(answers(value), answers(&Value::from(text)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_float_prints_as_in_c(x in number(), rules in rules()) {
        let mut printed = Vec::new();
        write_general(&mut printed, x, rules.precision as u8, rules.notation);
        prop_assert_eq!(str::from_utf8(&printed).unwrap(), text_of(x, rules.precision as usize, &rules));
    }

    #[test]
    fn a_float_reads_back_whatever_follows_it(x in number(), junk in "( .*|[f-w_,].*|e[^0-9+-].*)?") {
        for text in [format!("{x}"), format!(" \t{x:e}"), reference(x, 6)] {
            let expected: f64 = text.trim().parse().expect("a number");
            prop_assert_eq!(parse_float((text + &junk).as_bytes()).to_bits(), expected.to_bits());
        }
    }

    #[test]
    fn an_integer_reads_back_whatever_follows_it(int in any::<i32>(), junk in "([^0-9].*)?") {
        prop_assert_eq!(parse_int(format!(" {int}{junk}").as_bytes()), int);
    }

    #[test]
    fn a_lazily_formatted_number_reads_as_its_text(x in number(), rules in rules()) {
        let text = text_of(x, rules.precision as usize, &rules);
        assert_reads_as(&lazy(x, &rules), &text, &rules);
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, &rules);
    }

    #[test]
    fn a_lazily_formatted_vector_reads_as_its_text(vector in [number(), number(), number()], rules in rules()) {
        let vector = vector.map(|x| (x as f32).clamp(f32::MIN / 2.0, f32::MAX / 2.0));
        let text = vector.map(|x| text_of(x.into(), 6, &rules)).join(" ");
        assert_reads_as(&Value::from_vector(vector, rules.notation), &text, &rules);
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, &rules);
    }

    #[test]
    fn a_component_has_the_text_of_its_number(x in number(), as_text in any::<bool>(), rules in rules()) {
        let value = if as_text { lazy(x, &rules) } else { Value::from_float(x) };
        if let Some(vector) = Value::recognize(b"1 2 3").with_component(0, &value, rules.precision) {
            assert_reads_as(&vector, &format!("{} 2 3", text_of(x, rules.precision as usize, &rules)), &rules);
        }
    }

    #[test]
    fn decimals_of_any_length_read_correctly_rounded(text in "-?[0-9]{1,18}(\\.[0-9]{0,18})?(e-?[0-9])?") {
        prop_assert_eq!(parse_float(text.as_bytes()).to_bits(), text.parse::<f64>().unwrap().to_bits());
    }

    #[test]
    fn text_that_only_looks_like_a_number_stays_as_it_is(text in "[-+ 0-9.e]{0,12}", rules in rules()) {
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, &rules);
    }
}

#[test]
fn microsoft_rounds_a_fixed_number_from_17_digits() {
    for (x, places, expected) in [
        (0.5, 0, "1"),
        (0.004, 2, "0.00"),
        (0.005, 2, "0.01"),
        (0.0005, 2, "0.00"),
        (-0.0, 1, "0.0"),
        (99.96, 1, "100.0"),
        (1e20, 1, "100000000000000000000.0"),
        (f64::INFINITY, 2, "1.#J"),
        (f64::NAN, 6, "-1.#IND00"),
    ] {
        let mut text = Vec::new();
        write_fixed(&mut text, x, places, Notation::Microsoft);
        assert_eq!(str::from_utf8(&text).unwrap(), expected, "{x}");
    }
}

#[test]
fn a_long_text_reads_as_a_short_one_does() {
    let filtered = NumberRules { other_text_is_zero: true, ..MICROSOFT };
    let list = "7 ".repeat(100);
    assert_eq!(Value::from(&*list).to_float(&filtered), 7.0);
    assert_eq!(Value::from(&*(list + "x")).to_float(&filtered), 0.0);
    let digits = Value::from(&*("1".to_owned() + &"0".repeat(50) + "5"));
    assert_eq!((digits.prefix_int(&MICROSOFT), digits.prefix_long(&MICROSOFT)), (5, i64::MAX));
}
