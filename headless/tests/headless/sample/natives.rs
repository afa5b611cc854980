// The natives that this game uses. Each body gives what its stand-in gave: fill them in.
//
// Call `register` on a bare interpreter, or on that of a `tscript_headless::Boot`. There each
// native replaces its stand-in, and one that is deleted here keeps it.

#[allow(unused_imports)]
use tscript::{Class, Interpreter, Object, Rest, Result, Value};

/// Registers all of them.
pub fn register(vm: &mut Interpreter) -> Result<()> {
    classes(vm)?;
    needed(vm)?;
    mentioned(vm)
}

/// To give a class data, fields or hooks of its own, pass a `Class::new` to `extend_class`.
fn classes(vm: &mut Interpreter) -> Result<()> {
    for (name, parent) in CLASSES {
        if !vm.has_class(name) {
            vm.register_class(Class::plain(name).parent(parent))?;
        }
    }
    Ok(())
}

const CLASSES: &[(&str, &str)] = &[
    ("SimSet", "SimObject"),
    ("SimGroup", "SimSet"),
    ("NetObject", "SimGroup"),
    ("SceneObject", "NetObject"),
    ("GameBase", "SceneObject"),
    ("ShapeBase", "GameBase"),
    ("Player", "ShapeBase"),
    ("Rocket", "SimGroup"),
    ("Item", "ShapeBase"),
];

/// The boot calls these.
#[allow(unused_variables)]
fn needed(vm: &mut Interpreter) -> Result<()> {
    // Left out, since its name is not plain: odd"); name

    // main.cs:2: setNetPort(28000)
    vm.register_function(
        "setNetPort(arg1, arg2)",
        "",
        |vm: &mut Interpreter, arg1: Value, arg2: Option<Value>| true,
    )?;

    // main.cs:5: getTransform()
    if !vm.has_function("SceneObject::getTransform") {
        vm.register_method(
            "SceneObject::getTransform()",
            "",
            |vm: &mut Interpreter, this: Object| "",
        )?;
    }

    // main.cs:5: setEnergyLevel(5)
    if !vm.has_function("ShapeBase::setEnergyLevel") {
        vm.register_method(
            "ShapeBase::setEnergyLevel(arg1)",
            "",
            |vm: &mut Interpreter, this: Object, arg1: Value| {},
        )?;
    }

    Ok(())
}

/// Only code that did not run mentions these.
#[allow(unused_variables)]
fn mentioned(vm: &mut Interpreter) -> Result<()> {
    // main.cs:7: playJournal("a" @ %b)
    vm.register_function(
        "playJournal(arg1)",
        "",
        |vm: &mut Interpreter, arg1: Value| {},
    )?;

    // main.cs:7: steamInit()
    vm.register_function(
        "steamInit(args)",
        "",
        |vm: &mut Interpreter, args: Rest<Value>| {},
    )?;

    // main.cs:7: getDamageLevel()
    if !vm.has_function("ShapeBase::getDamageLevel") {
        vm.register_method(
            "ShapeBase::getDamageLevel()",
            "",
            |vm: &mut Interpreter, this: Object| 0_f32,
        )?;
    }

    Ok(())
}
