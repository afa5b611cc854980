//! Files with syntax errors.

use tscript_analysis::lint::{Settings, Target};
use tscript_analysis::{Natives, Provider, Signature};

use crate::{findings, findings_with, mentioned, project};

#[test]
fn the_rest_of_the_file_is_linted() {
    let script = "before();
        function broken() { gone(%never; if (%a == \"word\") {} }
        function whole() { echo(%typo); }
        echo(%top);";
    let expected =
        ["a.cs:1 undefined-function", "a.cs:2 text-comparison", "a.cs:3 unassigned-local", "a.cs:4 unassigned-local"];
    assert_eq!(findings(&project(&[("a.cs", script)])), expected);
}

#[test]
fn a_damaged_function_still_defines_and_mentions() {
    let script = "function A::broken() { first(); %a = ; isFunction(maybe); new Item(); }";
    let project = project(&[("a.cs", script), ("b.cs", "$a.broken(); maybe();")]);
    assert_eq!(mentioned(&project), ["first", "isFunction", "Item", "broken", "maybe"]);
    assert_eq!(findings(&project), ["a.cs:1 undefined-function"]);
}

#[test]
fn the_whole_statements_of_a_damaged_function_are_linted() {
    let script = "function broken(%a) {
        before(%never);
        %a halfTyped();
        if (%a) {
            echo(inside(%a;
            gone();
        }
        while (%a == \"word\") { %a.getId(1); }
    }";
    let expected = ["2 undefined-function", "6 undefined-function", "8 text-comparison", "8 argument-count"];
    assert_eq!(findings(&project(&[("a.cs", script)])), expected.map(|found| format!("a.cs:{found}")));
}

#[test]
fn a_hidden_or_misspelled_definition_counts() {
    for script in ["/* open\nfunction f() {}", "fucntion f(%a) { echo(%a); }", "echo(\"open); \0 function f() {}"] {
        assert_eq!(findings(&project(&[("a.cs", script), ("b.cs", "f();")])), [""; 0], "{script}");
    }
}

const VALID: &str = r#"function first(%a, %b)
{
   %c = %a + %b;
   if (%c > 1)
   {
      %d = second(%c);
      echo(%d, "text");
   }
   return %c;
}

package Extra
{
   function first(%a, %b)
   {
      %e = Parent::first(%a, %b);
      return %e.getId();
   }
};

function second(%a)
{
   for (%i = 0; %i < %a; %i++)
      echo(%i);
}

$x = first(1, 2);
"#;

#[test]
fn deleting_a_token_causes_no_warning_if_it_causes_an_error() {
    let mut natives = Natives::default();
    natives.add(Provider::Engine, Signature { namespace: None, name: "echo", min_args: 0, max_args: None });
    let target = Target { engine: Target::engines().next().unwrap(), natives };
    let settings = Settings { target: Some(target), ..Settings::default() };
    assert_eq!(findings_with(&project(&[("a.cs", VALID)]), &settings), [""; 0]);
    let (mut damaged, mut false_warnings) = (0, Vec::new());
    for token in tscript_grammar::tokens(VALID.as_bytes()) {
        let (before, after) = (&VALID[..token.span.start as usize], &VALID[token.span.end as usize..]);
        let project = project(&[("a.cs", &format!("{before} {after}"))]);
        // Without its name, a function is really undefined.
        let is_name = before.ends_with("function ");
        if !is_name && !project.file("a.cs").unwrap().errors().is_empty() {
            damaged += 1;
            let place = format!("line {}, before {:?}", before.lines().count(), after.lines().next());
            false_warnings.extend(findings_with(&project, &settings).iter().map(|found| format!("{place}: {found}")));
        }
    }
    assert!(damaged > 80, "{damaged}");
    assert_eq!(false_warnings, [""; 0]);
}
