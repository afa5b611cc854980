// The natives that this game uses. To write one, replace the `Stub(..)` in its body.
//
// Call `register` on the interpreter of a `tscript_headless::Boot`, before the boot runs. A
// native that still returns a `Stub` keeps its stand-in or its model there, and any other
// replaces it. On a bare interpreter, each `Stub` is registered and returns its value.
//
// The names and types of the parameters are inferred from the game's calls: check them.

#[allow(unused_imports)]
use tscript::{Class, Interpreter, Object, Rest, Result, Stub, Value};

/// Registers all of them.
pub fn register(vm: &mut Interpreter) -> Result<()> {
    classes(vm)?;
    needed(vm)?;
    mentioned(vm)
}

/// To give a class data, fields or hooks of its own, pass a `Class::new` to `vm.extend_class`
/// after this loop.
fn classes(vm: &mut Interpreter) -> Result<()> {
    for (name, parent) in CLASSES {
        vm.register_class(Class::stub(name).parent(parent))?;
    }
    Ok(())
}

const CLASSES: &[(&str, &str)] = &[
    ("SimSet", "SimObject"),
    ("SimGroup", "SimSet"),
    ("NetConnection", "SimGroup"),
    ("GameConnection", "NetConnection"),
    ("NetObject", "SimGroup"),
    ("SceneObject", "NetObject"),
    ("GameBase", "SceneObject"),
    ("ShapeBase", "GameBase"),
    ("Player", "ShapeBase"),
    ("SimDataBlock", "SimObject"),
    ("GameBaseData", "SimDataBlock"),
    ("ShapeBaseData", "GameBaseData"),
    ("PlayerData", "ShapeBaseData"),
    ("Rocket", "SceneObject"),
    ("GuiControl", "SimGroup"),
    ("GuiButtonBaseCtrl", "GuiControl"),
    ("GuiButtonCtrl", "GuiButtonBaseCtrl"),
    ("GuiContainer", "GuiControl"),
    ("GuiTextCtrl", "GuiContainer"),
];

// Left out, since its name is not plain: odd"); name??/

/// The boot calls these.
#[allow(unused_variables)]
fn needed(vm: &mut Interpreter) -> Result<()> {
    // main.cs:3: setNetPort(28000)
    vm.register_function(
        "setNetPort(port, arg2)",
        "",
        |vm: &mut Interpreter, port: i32, arg2: Option<bool>| Stub(true),
    )?;

    // main.cs:5: steamUnlock("*/ "\n??/", "1 2 3", 0.5)
    vm.register_function(
        "steamUnlock(arg1, arg2, arg3)",
        "",
        |vm: &mut Interpreter, arg1: String, arg2: [f32; 3], arg3: f32| Stub(()),
    )?;

    // main.cs:17: connectLocal()
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "NetConnection::connectLocal()",
        "",
        |vm: &mut Interpreter, this: Object| Stub(""),
    )?;

    // main.cs:13: follow("Ann")
    vm.register_method(
        "Rocket::follow(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: Object| Stub(()),
    )?;

    // main.cs:14: getFuel()
    vm.register_method(
        "Rocket::getFuel()",
        "",
        |vm: &mut Interpreter, this: Object| Stub(()),
    )?;

    // main.cs:12: setFuel(3)
    vm.register_method(
        "Rocket::setFuel(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: i32| Stub(()),
    )?;

    // main.cs:14: getTransform()
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "SceneObject::getTransform()",
        "",
        |vm: &mut Interpreter, this: Object| Stub(""),
    )?;

    // main.cs:11: getEnergyLevel()
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "ShapeBase::getEnergyLevel()",
        "",
        |vm: &mut Interpreter, this: Object| Stub(0_f32),
    )?;

    // main.cs:11: getSkinName()
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "ShapeBase::getSkinName()",
        "",
        |vm: &mut Interpreter, this: Object| Stub(""),
    )?;

    // main.cs:9: setEnergyLevel(5)
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "ShapeBase::setEnergyLevel(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: f32| Stub(()),
    )?;

    // main.cs:10: setSkinName("blue")
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "ShapeBase::setSkinName(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: String| Stub(()),
    )?;

    Ok(())
}

/// Only code that did not run mentions these.
#[allow(unused_variables)]
fn mentioned(vm: &mut Interpreter) -> Result<()> {
    // main.cs:21: playJournal(%type)
    vm.register_function(
        "playJournal(arg1)",
        "",
        |vm: &mut Interpreter, arg1: Value| Stub(()),
    )?;

    // main.cs:22: steamFade(%fadeTime, %fadeTime, %type, 1, 2, 3, 4, 5)
    vm.register_function(
        "steamFade(fade_time, arg2, arg3, arg4, arg5, arg6, args)",
        "",
        |vm: &mut Interpreter, fade_time: Option<Value>, arg2: Option<Value>, arg3: Option<Value>, arg4: Option<i32>, arg5: Option<i32>, arg6: Option<i32>, args: Rest<Value>| Stub(()),
    )?;

    // main.cs:24: setText("a")
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "GuiButtonBaseCtrl::setText(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: String| Stub(()),
    )?;

    // main.cs:24: setText("a")
    // The model of an engine answers this call, until it is written here.
    vm.register_method(
        "GuiTextCtrl::setText(arg1)",
        "",
        |vm: &mut Interpreter, this: Object, arg1: String| Stub(()),
    )?;

    Ok(())
}
