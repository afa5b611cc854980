//! Results that no recorded case covers. The expected values follow from the engines' rules or from C's.

use tscript::{Dialect, ErrorKind, Interpreter, Limits};

/// Evaluates the expressions in order, in one interpreter.
#[track_caller]
fn check(dialect: Dialect, rows: &[(&str, &str)]) {
    let mut vm = Interpreter::builder().dialect(dialect).build();
    for (expression, expected) in rows {
        let result = vm.eval(format!("return {expression};")).unwrap();
        assert_eq!(result.to_string(), *expected, "{expression}");
    }
}

#[test]
fn searches_from_the_end() {
    check(
        Dialect::T3d3,
        &[
            (r#"strposr("banana", "an")"#, "3"),
            (r#"strposr("banana", "an", 4)"#, "1"),
            (r#"strposr("banana", "an", 7)"#, "-1"),
            (r#"strposr("banana", "an", -1)"#, "-1"),
            (r#"strrchr("a/b/c", "/")"#, "/c"),
            (r#"strchrpos("a/b/c", "/", 2)"#, "3"),
            (r#"strrchrpos("a/b/c", "/", 1)"#, "3"),
            (r#"strrchrpos("a/b/c", "/", 4)"#, "-1"),
            (r#"strpos(strrepeat("ab", 40) @ "c", "bc", 3)"#, "79"),
        ],
    );
}

#[test]
fn tokens_take_their_separators_second() {
    check(
        Dialect::T3d3,
        &[
            (r#"getToken("a,b;c", ",;", 2)"#, "c"),
            (r#"getTokens("a,b;c,d", ",;", 1, 2)"#, "b;c"),
            (r#"getTokenCount("a,,b,", ",")"#, "3"),
            (r#"setToken("a", ",", 2, "x")"#, "a,,x"),
            (r#"setToken("a", "", 2, "x")"#, "a"),
            (r#"removeToken("a,b,c", ",", 1)"#, "a,c"),
            (r#"setWord("a b", -1, "x")"#, "a b"),
        ],
    );
}

#[test]
fn appending_to_a_list_invalidates_its_cached_position() {
    let code = r#"
        function grow() {
           %list = strrepeat("word ", 20) @ "0";
           for (%i = 1; %i <= 30; %i++) {
              %list = %list SPC %i;
              %sum += getWord(%list, getWordCount(%list) - 1);
           }
           return %sum;
        }
        return grow();"#;
    assert_eq!(Interpreter::new().eval(code).unwrap().as_i32(), 465);
}

#[test]
fn strformat_prints_as_c_does() {
    check(
        Dialect::T3d3,
        &[
            (r#"strformat("%05d", -42)"#, "-0042"),
            (r#"strformat("%6.3d", 7)"#, "   007"),
            (r#"strformat("% d%%", 7)"#, " 7%"),
            (r#"strformat("%#06x", 255)"#, "0x00ff"),
            (r#"strformat("%#o", 8)"#, "010"),
            (r#"strformat("%X", -1)"#, "FFFFFFFF"),
            (r#"strformat("%.0f", 2.5)"#, "2"),
            (r#"strformat("%+08.2f", 1.5)"#, "+0001.50"),
            (r#"strformat("%.1E", 0.00025)"#, "2.5E-04"),
            (r#"strformat("%g", 100)"#, "100"),
            (r#"strformat("%g", 0.0001)"#, "0.0001"),
            (r#"strformat("%g", 0.00001)"#, "1e-05"),
            (r#"strformat("%#.3g", 1)"#, "1.00"),
            (r#"strformat("%d %s %n", 1)"#, "1 %s %n"),
        ],
    );
}

#[test]
fn names_and_markup() {
    check(
        Dialect::T3d4,
        &[
            (r#"StripMLControlChars("<font:Arial:24>a <COLOR:c43c12>b<color:f>\c2<br>")"#, "a b<color:f><br>"),
            (r#"getFirstNumber("a_.5.6")"#, "_.5"),
            (r#"stripTrailingNumber("a7")"#, "a"),
            (r#"getStringHash("")"#, "0"),
            (r#"getStringHash("ABC", false)"#, "622741395"),
            (r#"getStringHash("twenty-three bytes long")"#, "-1292390183"),
            (r#"addBadWord("troll") SPC addBadWord("trolls") SPC addBadWord("a b")"#, "1 0 0"),
            (r#"filterString("a t.r.0.l.l, trol", "*")"#, "a *.*.*.*.*, trol"),
        ],
    );
}

#[test]
fn tags_are_counted_and_their_numbers_reused() {
    check(
        Dialect::T3d3,
        &[
            (r#"getTag($a = addTaggedString("%2 hit %1"))"#, "1"),
            (r#"buildTaggedString($a, "Ann", "Bob")"#, "Bob hit Ann"),
            (r#"buildTaggedString('to %1 and %2!', "Ann")"#, "to Ann and "),
            (r#"removeTaggedString(1) @ getTaggedString($a)"#, ""),
            (r#"getTag(addTaggedString("next"))"#, "1"),
            (r#"removeTaggedString(2) @ getTaggedString(2)"#, "to %1 and %2!"),
        ],
    );
}

#[test]
fn array_objects_sort_text_naturally_and_take_keys_as_fields() {
    check(
        Dialect::T3d4,
        &[
            (r#"new ArrayObject(A) { key["map10"] = 1; key["Map9"] = 2; key["b"] = 2; }.count()"#, "3"),
            ("A.sortka() @ A.getKey(0) SPC A.getKey(1) SPC A.getKey(2)", "b Map9 map10"),
            ("A.sort() @ A.getKey(0) SPC A.getKey(1) SPC A.getKey(2)", "b Map9 map10"),
            (r#"A.getValueFromKey("MAP10") SPC A.getKeyFromValue(2)"#, "1 b"),
            ("A.append(A) SPC A.count()", "1 6"),
            ("A.uniquePair() @ A.count()", "3"),
            ("A.crop(A) SPC A.count()", "1 0"),
        ],
    );
}

#[test]
fn a_result_over_the_string_limit_is_refused() {
    let mut limits = Limits::default();
    limits.string_bytes = 10_000;
    let mut vm = Interpreter::builder().limits(limits).build();
    vm.eval(r#"$long = strrepeat("\x1fA ", 2000);"#).unwrap();
    for call in [
        r#"strrepeat("ab", 2000000000)"#,
        r#"strreplace($long, "A", $long)"#,
        r#"setWord("", 2000000000, "x")"#,
        r#"setToken($long, ",", 1, $long)"#,
        r#"strformat("%2000000000d", 1)"#,
        "expandEscape($long)",
        "t2dGetCommonElements($long, $long)",
        "buildTaggedString('%1%1', $long)",
    ] {
        let error = vm.eval(format!("{call};")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{call}");
    }
}
