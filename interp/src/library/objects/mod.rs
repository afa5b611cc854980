//! The built-in classes: SimObject, its containers, and those that only scripts give meaning to.

mod broadcast;
mod copies;
pub(crate) mod fields;
mod identity;
mod messages;
mod sets;
mod timers;

use tscript_sim::{ClassId, Flag};

use super::Library;
use crate::dialect::{Callbacks, ObjectModel};
use crate::world::{Container, Storage};

pub(super) fn register(lib: &mut Library) {
    classes(lib);
    lib.section("Objects");
    identity::functions(lib);
    lib.section("SimObject");
    identity::methods(lib);
    fields::register(lib);
    copies::register(lib);
    lib.section("SimSet and SimGroup");
    sets::register(lib);
    lib.section("Timers and ticks");
    timers::register(lib);
    lib.section("Listeners and messages");
    messages::register(lib);
}

fn classes(lib: &mut Library) {
    let object = lib.class("SimObject", "");
    base_fields(lib, object);
    let set = lib.class("SimSet", "SimObject");
    lib.world.classes[set].container = Container::Set;
    let group = lib.class("SimGroup", "SimSet");
    lib.world.classes[group].container = Container::Group;
    let datablock = lib.class("SimDataBlock", "SimObject");
    lib.world.classes[datablock].is_datablock = true;
    for (name, parent) in
        [("ScriptObject", "SimObject"), ("ScriptGroup", "SimGroup"), ("ScriptMsgListener", "SimObject")]
    {
        let (class, rules) = (lib.class(name, parent), lib.rules());
        lib.world.classes[class].has_callbacks = rules.callbacks != Callbacks::None;
        lib.world.link_script_classes(class);
    }
}

fn base_fields(lib: &mut Library, class: ClassId) {
    use ObjectModel::{Torque2d, Torque3d};
    const BOTH: &[ObjectModel] = &[Torque2d, Torque3d];
    let fields: [(_, _, _, &[ObjectModel]); 12] = [
        ("Name", "TypeName", Storage::Name, BOTH),
        ("internalName", "TypeString", Storage::InternalName, BOTH),
        ("parentGroup", "TypeSimObject", Storage::ParentGroup, BOTH),
        ("class", "TypeString", Storage::Class, BOTH),
        ("superClass", "TypeString", Storage::SuperClass, &[Torque3d]),
        ("superclass", "TypeString", Storage::SuperClass, &[Torque2d]),
        ("className", "TypeString", Storage::Class, &[Torque3d]),
        ("hidden", "TypeBool", Storage::Flag(Flag::Hidden, false), BOTH),
        ("locked", "TypeBool", Storage::Flag(Flag::Locked, false), BOTH),
        ("canSave", "TypeBool", Storage::Flag(Flag::NotSaved, true), &[Torque3d]),
        ("canSaveDynamicFields", "TypeBool", Storage::Flag(Flag::DynamicFieldsNotSaved, true), BOTH),
        ("persistentId", "TypePID", Storage::Text(tscript_sim::Value::EMPTY), &[Torque3d]),
    ];
    for (name, type_name, storage, models) in fields {
        if models.contains(&lib.rules().objects) {
            lib.world.add_field(class, name, type_name, 1, storage);
        }
    }
}
