//! Tests of adding to classes that exist, and of stubs.

use std::cell::Cell;
use std::rc::Rc;

use tscript::{Class, ErrorKind, Interpreter, Stub};

use crate::{captured, value, warnings};

fn with_mass(class: Class<f32>) -> Class<f32> {
    class.field("mass", |mass| *mass, |mass, new: f32| *mass = new.min(50.0))
}

#[test]
fn a_plain_class_can_have_fields_and_methods() {
    let (mut vm, output) = captured(Interpreter::builder());
    let level = Rc::new(Cell::new(3));
    let (read, written) = (Rc::clone(&level), Rc::clone(&level));
    let class = Class::plain("Mixer").field("level", move |()| read.get(), move |(), new: i32| written.set(new));
    vm.register_class(class.method("channels()", "", |(): &mut ()| 2)).unwrap();
    assert_eq!(value(&mut vm, "new Mixer(M); return M.level SPC M.level++ SPC M.channels();"), "3 4 2");
    assert_eq!((level.get(), warnings(&output).len()), (4, 0));
}

#[test]
fn a_field_of_the_host_replaces_stored_fields_in_subclasses() {
    let mut vm = Interpreter::new();
    vm.register_class(Class::plain("Body").stored_field("mass", "TypeF32", 1, "1")).unwrap();
    vm.register_class(Class::plain("Rock").parent("Body").stored_field("mass", "TypeF32", 1, "2")).unwrap();
    vm.extend_class(with_mass(Class::new("Body", || 7.0))).unwrap();
    assert_eq!(value(&mut vm, "new Rock().mass SPC new Rock(R) { mass = 90; }.mass"), "7 50");
    assert_eq!(vm.data::<f32>(vm.find("R").unwrap()), Some(&50.0));
    assert!(vm.is_class_extended("body") && !vm.is_class_extended("Rock"));
}

#[test]
fn a_new_field_works_on_older_objects_and_in_code_that_is_hot() {
    let mut vm = Interpreter::new();
    vm.eval("function load(%o) { for (%i = 0; %i < 100; %i++) %o.mass = %o.mass + 1; return %o.mass; }").unwrap();
    assert_eq!(value(&mut vm, "new ScriptObject(Old); return load(new ScriptObject());"), "100");
    vm.extend_class(with_mass(Class::new("ScriptObject", || 7.0))).unwrap();
    let old = vm.find("Old").unwrap();
    assert_eq!(value(&mut vm, "Old.mass"), "7");
    assert_eq!(vm.data::<f32>(old), None);
    assert_eq!(value(&mut vm, "load(Old)"), "50");
    vm.set_data(old, 3.0_f32).unwrap();
    assert_eq!(value(&mut vm, "Old.mass"), "3");
}

#[test]
fn subclasses_follow_the_latest_data_of_their_base_unless_they_make_their_own() {
    let mut vm = Interpreter::new();
    vm.register_class(with_mass(Class::new("Body", || 1.0))).unwrap();
    vm.register_class(Class::plain("Rock").parent("Body")).unwrap();
    vm.register_class(Class::new("Moon", || 9.0_f32).parent("Body")).unwrap();
    vm.extend_class(Class::new("Body", || 2.0_f32)).unwrap();
    assert_eq!(value(&mut vm, "new Body().mass SPC new Rock().mass SPC new Moon().mass"), "2 2 9");
}

#[test]
fn a_field_that_cannot_take_effect_warns() {
    let (mut vm, output) = captured(Interpreter::builder());
    let class = with_mass(Class::inheriting("Ghost")).method("weigh()", "", |mass: &mut f32| *mass);
    vm.register_class(class.field("slot[0]", |_| 0, |_, _: i32| ())).unwrap();
    vm.eval("new Ghost(G) { mass = 1; };\nG.weigh();\n%x = G.mass;").unwrap();
    assert_eq!(
        warnings(&output),
        [
            "no script can use the field `slot[0]` of `Ghost`: it needs a name without brackets, and at least one element",
            "the host's field `mass` does nothing on this Ghost, which has no data of type `f32`",
            "the host's method does nothing on this Ghost, which has no data of type `f32`",
            "the host's field `mass` does nothing on this Ghost, which has no data of type `f32`",
        ]
    );
}

#[test]
fn the_fallback_supplies_a_class_to_extend_or_to_derive_from() {
    let mut vm = Interpreter::new();
    vm.on_unknown_class(|vm, name| match name {
        "Endless" => vm.register_class(Class::plain(name).parent(name)),
        _ => vm.register_class(Class::plain(name)),
    });
    vm.extend_class(with_mass(Class::new("Rocket", || 4.0))).unwrap();
    vm.register_class(Class::plain("Mine").parent("Trap")).unwrap();
    assert_eq!(vm.extend_class(Class::plain("Endless")).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(
        value(&mut vm, "new Rocket().mass SPC new Mine().isMemberOfClass(Trap) SPC isObject(new Net())"),
        "4 1 1"
    );
}

#[test]
fn a_stub_is_only_a_last_resort() {
    let register = |vm: &mut Interpreter| {
        vm.register_class(Class::stub("SimSet")).unwrap();
        vm.register_class(Class::stub("Menu").parent("SimSet")).unwrap();
        vm.register_function("strlen(text)", "", |_: String| Stub(0)).unwrap();
        vm.register_function("getPing()", "", || Stub(30)).unwrap();
        vm.register_method("Menu::add(text)", "", |_: tscript::Object, _: String| Stub("row")).unwrap();
    };
    let mut bare = Interpreter::new();
    register(&mut bare);
    assert_eq!(value(&mut bare, r#"strlen("abc") SPC getPing() SPC new Menu().add("a")"#), "3 30 row");

    let mut emulated = Interpreter::new();
    emulated.on_unknown_function(|_, _| Ok(Some("fallback".into())));
    emulated.on_unknown_class(|vm, name| vm.register_class(Class::plain(name)));
    register(&mut emulated);
    assert_eq!(value(&mut emulated, "getPing() SPC new Menu().add(1)"), "fallback fallback");
}
