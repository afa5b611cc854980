//! Tests of `linkNamespaces`, with which a script can reshape the tree of namespaces.

use tscript::{Capture, Dialect, Interpreter, Limits, Mode};

use crate::{Game, prints};

#[test]
fn a_cycle_is_refused() {
    for links in [
        "linkNamespaces(A, A);",
        "linkNamespaces(A, B); linkNamespaces(B, A);",
        "linkNamespaces(A, B); linkNamespaces(B, C); linkNamespaces(C, A);",
        "linkNamespaces(A, B); new ScriptObject(B) { class = A; };",
        "new ScriptObject() { class = A; superClass = A; };",
    ] {
        let mut limits = Limits::default();
        (limits.steps, limits.memory) = (Some(1_000_000), Some(16 << 20));
        let printed = Game::new(Dialect::default(), limits).run(format!("{links} A::missing(); echo(after);"));
        assert_eq!(printed.unwrap(), "after", "{links}");
    }
}

#[test]
fn a_link_reaches_the_children_that_have_been_looked_up() {
    for mode in [Mode::default(), Mode::Plain, Mode::Eager] {
        let mut vm = Interpreter::builder().mode(mode).output(Capture::default()).build();
        vm.eval("function Base::hi() { return \"base\"; } function ask() { return Child::hi(); }").unwrap();
        assert_eq!(vm.eval("linkNamespaces(Child, Middle); return ask();").unwrap().to_string(), "");
        assert_eq!(vm.eval("linkNamespaces(Middle, Base); return ask();").unwrap().to_string(), "base", "{mode:?}");
    }
}

#[test]
fn a_long_chain_is_searched_to_its_end() {
    let chain = "for ($i = 0; $i < 20000; $i++) linkNamespaces(N @ $i + 1, N @ $i);";
    prints(format!("function N0::hi() {{ return root; }} {chain} echo(N20000::hi());"), "root");
}
