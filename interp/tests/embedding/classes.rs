//! Tests of native classes, and of the host's handles to objects.

use std::rc::Rc;

use tscript::{Capture, Class, Dialect, ErrorKind, Interpreter, Level, NewObject, Object};

use crate::{captured, value, warnings};

#[derive(Default)]
struct Body {
    mass: f32,
}

#[derive(Default)]
struct Tank {
    ammo: [i32; 3],
    target: Option<Object>,
}

fn announce(what: &'static str) -> impl Fn(&mut Interpreter, Object) -> tscript::Result<()> {
    move |vm, object| {
        vm.print(Level::Info, format!("{what} {}", vm.field(object, "mass")));
        Ok(())
    }
}

fn game(dialect: Dialect) -> (Interpreter, Capture) {
    let (mut vm, output) = captured(Interpreter::builder().dialect(dialect));
    let body = Class::new("Body", Body::default)
        .field("mass", |body| body.mass, |body, mass: f32| body.mass = mass.max(0.0))
        .method("weight(gravity)", "", |body: &mut Body, gravity: Option<f32>| body.mass * gravity.unwrap_or(10.0))
        .on_add(announce("add body"))
        .on_remove(announce("remove body"))
        .script_callbacks()
        .script_namespaces();
    let tank = Class::new("Tank", Tank::default)
        .parent("Body")
        .array_field("ammo", 3, |tank, slot| tank.ammo[slot], |tank, slot, count| tank.ammo[slot] = count)
        .field("target", |tank| tank.target, |tank, target| tank.target = target)
        .method("shells()", "", |tank: &mut Tank| tank.ammo.iter().sum::<i32>())
        .on_add(announce("add tank"))
        .on_remove(announce("remove tank"));
    vm.register_class(body).unwrap();
    vm.register_class(tank).unwrap();
    (vm, output)
}

#[test]
fn typed_fields_go_through_getters_and_setters() {
    for dialect in Dialect::ALL {
        let (mut vm, output) = game(dialect);
        vm.eval("new Tank(T) { mass = -1; ammo[2] = 5; ammo[3] = 9; paint = red; }; T.ammo[0]++; T.mass += 2.5;")
            .unwrap();
        assert_eq!(
            value(&mut vm, "T.weight() SPC T.shells() SPC T.paint SPC T.getFieldType(ammo)"),
            "25 6 red TypeS32"
        );
        vm.eval("T.mass = heavy;").unwrap();
        assert_eq!(warnings(&output), ["the field `mass` takes a number, not \"heavy\""]);
        assert_eq!(value(&mut vm, "new Tank(Copy : T); return Copy.mass SPC Copy.shells();"), "2.5 6");
    }
}

#[test]
fn a_field_can_hold_an_object_or_none() {
    let (mut vm, _) = game(Dialect::T3d3);
    assert_eq!(value(&mut vm, "new Body(B); new Tank(T) { target = B; }; return T.target.getName();"), "B");
    vm.eval(r#"T.target = "";"#).unwrap();
    assert_eq!(vm.data::<Tank>(vm.find("T").unwrap()).unwrap().target, None);
}

#[test]
fn hooks_surround_the_scripts_callbacks() {
    for dialect in Dialect::ALL {
        let (mut vm, output) = game(dialect);
        vm.eval("function Tank::onAdd() { echo(onAdd); } function Tank::onRemove() { echo(onRemove); }").unwrap();
        vm.eval("new SimGroup() { new Tank() { mass = 3; }; }.delete();").unwrap();
        assert_eq!(output.stdout(), "add body 3\nadd tank 3\nonAdd\nonRemove\nremove tank 3\nremove body 3\n");
    }
}

#[test]
fn scripts_and_packages_extend_native_methods() {
    for dialect in Dialect::ALL {
        let (mut vm, _) = game(dialect);
        let script = "
            function Scout::weight(%this) { return Parent::weight(%this) + 1; }
            package Moon { function Body::weight(%this) { return Parent::weight(%this, 2); } };
            new Tank(T) { class = Scout; mass = 3; };
            %before = T.weight(); activatePackage(Moon); %during = T.weight(); deactivatePackage(Moon);
            return %before SPC %during SPC T.weight();";
        assert_eq!(value(&mut vm, script), "31 7 31", "{dialect}");
    }
}

#[test]
fn a_method_refuses_an_object_of_another_class() {
    let (mut vm, output) = game(Dialect::T3d3);
    assert_eq!(value(&mut vm, "Tank::shells(new Body())"), "");
    assert_eq!(warnings(&output), ["`Tank::shells` needs an object of its class"]);
}

#[test]
fn a_derived_class_can_share_or_remake_its_bases_data() {
    let (mut vm, _) = game(Dialect::T3d3);
    vm.register_class(Class::new("Rock", || Body { mass: 8.0 }).parent("Body")).unwrap();
    vm.register_class(
        Class::inheriting("Pebble").parent("Rock").method("half()", "", |body: &mut Body| body.mass / 2.0),
    )
    .unwrap();
    assert_eq!(value(&mut vm, "new Pebble(P).half() SPC P.weight()"), "4 80");
    assert_eq!(vm.register_class(Class::plain("rock")).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(vm.register_class(Class::plain("Orphan").parent("Nobody")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_class_that_fails_to_register_leaves_its_name_free() {
    let mut vm = Interpreter::new();
    assert!(vm.register_class(Class::new("Body", Body::default).method("no name()", "", |_: &mut Body| ())).is_err());
    vm.register_class(Class::plain("Body")).unwrap();
}

#[test]
fn the_host_makes_objects_and_its_handles_notice_deletion() {
    let (mut vm, _) = game(Dialect::T3d3);
    let group = vm.create(NewObject::new("SimGroup").name("Scene")).unwrap();
    let tank =
        vm.create(NewObject::new("Tank").name("T").data(Body { mass: 4.0 }).field("ammo[1]", 2).group(group)).unwrap();
    vm.set_field(tank, "note[1]", "a").unwrap();
    assert_eq!((vm.find("Scene/T"), vm.object(tank.id()), vm.group(tank)), (Some(tank), Some(tank), Some(group)));
    assert_eq!(vm.call_method(tank, "weight", (0.5,)).unwrap(), "2");
    assert_eq!(value(&mut vm, "T.note1 SPC T.shells()"), "a 2");
    assert!(vm.is_a(tank, "Body") && !vm.is_a(group, "Body"));
    assert_eq!(vm.call_method(tank, "fly", ()).unwrap_err().kind(), ErrorKind::NotFound);

    vm.eval("Scene.delete(); new Tank(T);").unwrap();
    assert!(!vm.exists(tank) && vm.data::<Body>(tank).is_none() && vm.field(tank, "mass").is_empty());
    for error in [vm.set_field(tank, "mass", 1).err(), vm.call_method(tank, "weight", ()).err(), vm.delete(tank).err()]
    {
        assert_eq!(error.unwrap().kind(), ErrorKind::NotFound);
    }
}

#[test]
fn data_is_dropped_with_its_object_or_the_interpreter() {
    let (mut vm, token) = (Interpreter::new(), Rc::new(()));
    let weak = Rc::downgrade(&token);
    vm.register_class(Class::new("Holder", move || weak.upgrade())).unwrap();
    vm.eval("new Holder(); new Holder().delete();").unwrap();
    assert_eq!(Rc::strong_count(&token), 2);
    drop(vm);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_hook_may_delete_its_own_object() {
    let mut vm = Interpreter::new();
    vm.register_class(Class::plain("Mayfly").on_add(Interpreter::delete).on_remove(Interpreter::delete)).unwrap();
    assert_eq!(value(&mut vm, "new SimGroup(G) { new Mayfly(M); }; return G.getCount() SPC isObject(M);"), "0 0");
}

#[test]
fn a_field_hook_runs_before_the_next_statement_in_every_mode() {
    for mode in [tscript::Mode::Plain, tscript::Mode::Tiered, tscript::Mode::Eager] {
        let mut vm = Interpreter::builder().mode(mode).build();
        let lamp = Class::plain("Lamp").stored_field("watts", "TypeS32", 1, "0");
        let lamp = lamp.on_field_set("watts", |vm, lamp| vm.set_global("seen", vm.field(lamp, "watts")));
        vm.register_class(lamp).unwrap();
        let script = "new Lamp(A) { watts = 7; }; $log = $seen;
            for (%i = 0; %i < 200; %i++) { A.watts = %i; $sum += $seen; A.watts++; $sum += $seen; }
            A.setFieldValue(watts, 3); return $log @ $sum SPC $seen;";
        assert_eq!(vm.eval(script).unwrap(), "40000 3", "{mode:?}");
        vm.set_field(vm.find("A").unwrap(), "watts", 5).unwrap();
        assert_eq!(vm.global("seen"), "5");
    }
}

#[test]
fn a_hook_that_writes_its_own_field_ends_at_the_limit() {
    let mut vm = Interpreter::new();
    let lamp = Class::plain("Lamp").stored_field("watts", "TypeS32", 1, "0");
    vm.register_class(lamp.on_field_set("watts", |vm, lamp| vm.set_field(lamp, "watts", 1))).unwrap();
    assert_eq!(vm.eval("new Lamp().watts = 2;").unwrap_err().kind(), tscript::ErrorKind::Limit);
    assert_eq!(vm.eval("1 + 1").unwrap(), "2");
}

#[test]
fn a_refused_object_leaves_nothing_behind() {
    let mut vm = Interpreter::new();
    let pass = Class::plain("Pass").script_callbacks().admit(|vm, pass| Ok(vm.field(pass, "valid").as_bool()));
    vm.register_class(pass).unwrap();
    let script = "function Pass::onAdd() { $calls++; } function Pass::onRemove() { $calls++; }
        return new Pass(A) SPC isObject(A) SPC isObject(new Pass(B) { valid = true; }) SPC $calls;";
    assert_eq!(vm.eval(script).unwrap(), "0 0 1 1");
    assert!(vm.create(tscript::NewObject::new("Pass")).is_err());
}

#[test]
fn a_tick_comes_before_the_events_of_its_moment_and_takes_no_id() {
    let (mut vm, delay) = (Interpreter::new(), std::time::Duration::from_millis(10));
    vm.eval("function log(%what) { $log = $log @ %what @ getSimTime(); } schedule(9, 0, log, a);").unwrap();
    let first = vm.eval("return schedule(10, 0, log, c);").unwrap().as_i32();
    vm.schedule_tick(delay, |vm| vm.call("log", ("b",)).map(drop));
    vm.schedule_tick(2 * delay, |vm| vm.call("log", ("e",)).map(drop));
    assert_eq!(vm.eval("return schedule(11, 0, log, d);").unwrap().as_i32(), first + 1);
    vm.advance(delay + delay / 2).unwrap();
    assert_eq!(vm.next_event(), Some(delay / 2));
    vm.advance(delay).unwrap();
    assert_eq!(vm.global("log"), "a9b10c10d11e20");
}

#[test]
fn extras_leave_the_letter_case_of_their_names_to_scripts() {
    let mut vm = Interpreter::new();
    vm.register_function("far()", "", || 1).unwrap();
    vm.define_extras(|vm| vm.register_function("near()", "", || 2)).unwrap();
    vm.eval("new ScriptObject(Near); new ScriptObject(Far);").unwrap();
    assert_eq!(vm.eval("return Near.getName() SPC Far.getName() SPC near();").unwrap(), "Near far 2");
}

#[test]
fn a_class_names_its_parent() {
    let mut vm = Interpreter::new();
    vm.register_class(Class::plain("Fleet").parent("simgroup")).unwrap();
    let parents = ["FLEET", "SimObject", "Missing"].map(|class| vm.parent_class(class));
    assert_eq!(parents, [Some("SimGroup".to_owned()), None, None]);
}
