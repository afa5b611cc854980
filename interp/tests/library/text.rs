//! The text functions of Blockland and Marble Blast Ultra.

use tscript::{Dialect, Interpreter, Policy};

use crate::scripts::Session;

#[test]
fn searches_and_comparisons() {
    Session::new("").check(&[
        (r#"striPos("Red BRICK", "brick")"#, "4"),
        (r#"striPos("aXbx", "X", 2)"#, "3"),
        (r#"striPos("abc", "d") SPC striPos("abc", "a", 4) SPC striPos("abc", "a", -1)"#, "-1 -1 -1"),
        (r#"strncmp("Print_a", "Print_b", 6) SPC strncmp("Print_a", "Print_c", 7)"#, "0 -2"),
        (r#"strncmp("a", "A", 1) SPC strnicmp("PRINT_a", "print_b", 6) SPC strnicmp("ab", "A", -1)"#, "32 0 98"),
        (r#"getCharCount("a/b/c", "/") SPC getCharCount("aA", "a") SPC getCharCount("a", "")"#, "2 1 0"),
        (r#"findWord("a b\tB", "B") SPC findWord("a  b", "") SPC findWord("a b", "c")"#, "2 1 -1"),
        (r#"findField("a b\tc\nd", "d") SPC findField("a b\tc", "a")"#, "2 -1"),
        (r#"isLANAddress("192.168.1.5") @ isLANAddress("IP:10.0.0.1:28000") @ isLANAddress("127.0.0.1:1")"#, "111"),
        (r#"isLANAddress("172.32.0.1") @ isLANAddress("example.com") @ isLANAddress("")"#, "000"),
    ]);
    Session::of(Dialect::Tge, "").check(&[(r#"strncmp("a", "d", 1)"#, "-1")]);
}

#[test]
fn digests_match_the_published_test_vectors() {
    Session::new("").check(&[
        (r#"sha1("abc")"#, "a9993e364706816aba3e25717850c26c9cd0d89d"),
        (r#"sha1("")"#, "da39a3ee5e6b4b0d3255bfef95601890afd80709"),
        (r#"getStringCRC("123456789")"#, &(!0xcbf4_3926_u32).to_string()),
    ]);
}

#[test]
fn text_is_recoded() {
    Session::new("").check(&[
        (r#"urlEnc("a b&c=d/e-f.\xe9")"#, "a%20b%26c%3Dd%2Fe-f.%E9"),
        (r#"getSafeVariableName("Bob's X-Ray_2;")"#, "BobAPOSs_XDASHRay_2_"),
        (r#"alphaOnlyWhiteListFilter("[My]_server 2!")"#, "My_server"),
        (r#"getUTF8String("caf\xe9")"#, "café"),
        (r#"strcmp(getASCIIString("caf\xc3\xa9 \xe2\x82\xac \xff"), "caf\xe9 ? \xff")"#, "0"),
        (r#"strswiz("abcde", 9) SPC strswiz("abcde", 3) SPC strswiz("abcde", -1)"#, "eadbc ead "),
    ]);
}

#[test]
fn a_regular_expression_matches_the_whole_text() {
    Session::new("new ArrayObject(Groups);")
        .check(&[
            (r#"regexMatch("ab", "a") @ regexMatch("ab", "a|ab") @ regexMatch("\xe9", ".")"#, "011"),
            (r#"regexMatch("v1.20", "v(\\d+)\\.(\\d+)(b)?", Groups)"#, "1"),
            ("Groups.getSize() SPC Groups.getEntry(0) SPC Groups.getEntry(2) SPC Groups.getEntry(3)", "4 v1.20 20 "),
        ])
        .warns(r#"regexMatch("ab", "a)(b")"#, "0", "cannot use the regular expression")
        .warns(r#"regexMatch("a", "(a{999}){999}")"#, "0", "cannot use the regular expression")
        .warns(r#"regexMatch("a", "a", RootGroup)"#, "1", "not an ArrayObject");
}

#[test]
fn a_regular_expression_replaces_each_match() {
    Session::new("")
        .check(&[
            (r#"regexReplace("a=1, b=2", "(\\w)=(\\d)", "$2:$1")"#, "1:a, 2:b"),
            (r#"regexReplace("abc", "b", "[$&$$$`$'$]")"#, "a[b$ac$]c"),
            (r#"regexReplace("baac", "a*", "-")"#, "-b--c-"),
            (r#"regexReplace("caf\xc3\xa9s", "s$", "\xc3\xa9")"#, "caféé"),
        ])
        .warns(r#"regexReplace("aa", "(a)\\1", "b")"#, "aa", "cannot use the regular expression");
}

#[test]
fn a_script_replaces_a_built_in_of_another_engine() {
    let setup = "function findWord() { return mine; } function SimSet::deleteAll() { return kept; }";
    for dialect in Dialect::ALL {
        Session::of(dialect, setup).check(&[("findWord(a, a) SPC RootGroup.deleteAll()", "mine kept")]);
    }
}

#[test]
fn a_policy_removes_the_other_names_of_a_built_in() {
    let vm = Interpreter::builder().policy(Policy::default().without_function("fileDelete")).build();
    assert!(!vm.has_function("deletePrefs") && vm.has_function("getFileLength"));
}
