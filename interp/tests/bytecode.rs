//! Tests of the bytecode for the constructs whose speed or precision matters most.

use tscript::{Dialect, Interpreter};

/// Returns the instructions of a function with this body, without the final `return ""`.
fn compiled(dialect: Dialect, body: &str) -> Vec<String> {
    let script = format!("function f(%a, %b) {{ {body} }}");
    let listing = Interpreter::builder().dialect(dialect).build().disassemble("f.cs", script.as_bytes()).unwrap();
    let lines = listing.lines().skip_while(|line| *line != "f:").skip(1);
    let mut instructions: Vec<_> = lines.map(|line| line[6..line.rfind("//").unwrap()].trim_end().to_owned()).collect();
    instructions.pop();
    instructions
}

#[test]
fn operators_name_their_slots_and_the_dialect_is_in_the_conversions() {
    let body = "%a = %a * %b + 1; return %a - 2;";
    assert_eq!(
        compiled(Dialect::Tge, body),
        ["t0 = %a * %b", "%a = Variable(t0 + 1)", "%a = Text(%a - 2)", "return %a"]
    );
    assert_eq!(
        compiled(Dialect::T3d3, body),
        ["t0 = %a * %b", "%a = Variable(t0 + 1)", "%a = Narrow(%a - 2)", "return %a"]
    );
    assert_eq!(compiled(Dialect::T3d4, body), ["t0 = %a * %b", "%a = t0 + 1", "%a = %a - 2", "return %a"]);
}

#[test]
fn a_loop_takes_one_jump_per_iteration_and_an_element_builds_no_name() {
    let instructions = compiled(Dialect::T3d3, "for (; %a < %b; %a++) $grid[%a, %b] = 0;");
    assert_eq!(instructions, ["goto 3", "$grid[%a, %b] = 0", "%a = Variable(%a + 1)", "if %a < %b goto 1"]);
}

#[test]
fn a_chain_of_joins_is_one_instruction() {
    assert_eq!(compiled(Dialect::T3d3, r#"%a = %a SPC "and" SPC %b;"#), [r#"%a = %a @ " and " @ %b"#]);
}

#[test]
fn the_right_operand_goes_first_and_a_local_that_may_change_is_copied() {
    let instructions = compiled(Dialect::T3d3, r#"return eval("%a++;") - %a;"#);
    assert_eq!(
        instructions,
        ["t0 = VariableFloat(%a)", r#"t1 = "%a++;""#, "t1 = eval(t1)", "%a = Narrow(t1 - t0)", "return %a"]
    );
}
