//! Checks the formatting and parsing of numbers against the standard library's exact conversions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript_sim::number::{parse_float, parse_int, write_general};
use tscript_sim::{IntWidth, NumberRules, Precision, Value};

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
            .prop_map(|(int, shift, power)| (f64::from(int >> shift) + 0.5) * 10f64.powi(power)),
        (any::<i32>(), 0..32, 0..30).prop_map(|(int, shift, power)| f64::from(int >> shift) / 2f64.powi(power)),
    ]
    .prop_filter("finite", |x| x.is_finite())
}

fn precision() -> impl Strategy<Value = Precision> {
    prop_oneof![Just(Precision::Six), Just(Precision::Nine)]
}

/// Asserts that a lazily formatted value behaves exactly as its text does.
fn assert_reads_as(value: &Value, text: &str, precision: Precision) {
    let rules = &NumberRules {
        precision,
        width: IntWidth::Signed64,
        int_result_reads_as_single: false,
        ints_print_wide: false,
        variable_text_int_through_float: false,
        long_variable_is_zero: false,
        result_text_int_is_unsigned: false,
    };
    let answers = |value: &Value| {
        let floats = (
            value.to_float(rules).to_bits(),
            value.to_double(rules).to_bits(),
            value.to_vector(rules).map(f32::to_bits),
        );
        (value.to_text(rules), floats, value.prefix_int(rules), value.is_text())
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
    fn a_float_prints_as_in_c(x in number(), precision in precision()) {
        let mut printed = Vec::new();
        write_general(&mut printed, x, precision as u8);
        prop_assert_eq!(str::from_utf8(&printed).unwrap(), reference(x, precision as usize));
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
    fn a_lazily_formatted_number_reads_as_its_text(x in number(), precision in precision()) {
        let text = reference(x, precision as usize);
        assert_reads_as(&Value::lazy_float(x, precision), &text, precision);
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, precision);
    }

    #[test]
    fn a_lazily_formatted_vector_reads_as_its_text(vector in [number(), number(), number()], precision in precision()) {
        let vector = vector.map(|x| (x as f32).clamp(f32::MIN / 2.0, f32::MAX / 2.0));
        let text = vector.map(|x| reference(x.into(), 6)).join(" ");
        assert_reads_as(&Value::from_vector(vector), &text, precision);
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, precision);
    }

    #[test]
    fn a_component_has_the_text_of_its_number(x in number(), as_text in any::<bool>(), precision in precision()) {
        let value = if as_text { Value::lazy_float(x, precision) } else { Value::from_float(x) };
        if let Some(vector) = Value::recognize(b"1 2 3").with_component(0, &value, precision) {
            assert_reads_as(&vector, &format!("{} 2 3", reference(x, precision as usize)), precision);
        }
    }

    #[test]
    fn decimals_of_any_length_read_correctly_rounded(text in "-?[0-9]{1,18}(\\.[0-9]{0,18})?(e-?[0-9])?") {
        prop_assert_eq!(parse_float(text.as_bytes()).to_bits(), text.parse::<f64>().unwrap().to_bits());
    }

    #[test]
    fn text_that_only_looks_like_a_number_stays_as_it_is(text in "[-+ 0-9.e]{0,12}", precision in precision()) {
        assert_reads_as(&Value::recognize(text.as_bytes()), &text, precision);
    }
}
