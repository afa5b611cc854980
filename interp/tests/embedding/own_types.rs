//! Tests of a host's own types as arguments, results and fields.

use tscript::{Class, ErrorKind, FromValue, Interpreter, Rest, ScriptValue, Value};

use crate::{captured, value, warnings};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Team {
    Red,
    Blue,
}

impl FromValue for Team {
    const EXPECTED: &'static str = "red or blue";
    const TYPE_NAME: &'static str = "TypeTeam";

    fn from_value(value: ScriptValue) -> Option<Team> {
        match &*value.get::<String>()? {
            "red" => Some(Team::Red),
            "blue" => Some(Team::Blue),
            _ => value.data().copied(),
        }
    }
}

impl From<Team> for Value {
    fn from(team: Team) -> Value {
        if team == Team::Red { "red" } else { "blue" }.into()
    }
}

#[test]
fn a_type_of_the_host_converts_wherever_a_number_does() {
    let (mut vm, output) = captured(Interpreter::builder());
    vm.register_class(Class::new("Flag", || Team::Red).field("team", |team| *team, |team, new| *team = new)).unwrap();
    vm.register_function("teamOf(who)", "", |team: Option<Team>| team.unwrap_or(Team::Red)).unwrap();
    vm.register_function("countRed(teams)", "", |all: Rest<Team>| all.iter().filter(|t| **t == Team::Red).count())
        .unwrap();
    vm.eval("new Flag(F) { team = blue; };").unwrap();
    assert_eq!(value(&mut vm, "teamOf(F) SPC teamOf() SPC countRed(red, F, red)"), "blue red 2");
    assert_eq!(value(&mut vm, "F.getFieldType(team)"), "TypeTeam");
    vm.eval("teamOf(green);").unwrap();
    assert_eq!(warnings(&output), ["`teamOf` needs red or blue as argument 1 (`who`), but got \"green\""]);

    let result = vm.call("teamOf", (Team::Blue,)).unwrap();
    assert_eq!(vm.convert::<Team>(&result).unwrap(), Team::Blue);
    assert_eq!(vm.convert::<Team>(&"green".into()).unwrap_err().kind(), ErrorKind::Argument);
}
