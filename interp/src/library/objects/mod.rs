//! The built-in classes: SimObject, its containers, and the classes whose behaviour scripts define.

mod broadcast;
mod copies;
mod creating;
pub(crate) mod fields;
mod identity;
mod json;
mod messages;
mod reflection;
mod sets;
mod timers;

use tscript_engines::{BaseField, Callbacks};
use tscript_sim::{ClassId, Flag};

use super::Library;
use crate::runtime::{Container, Storage};

pub(super) use creating::new_object;

pub(super) fn register(lib: &mut Library) {
    classes(lib);
    lib.section("Objects");
    identity::functions(lib);
    reflection::functions(lib);
    creating::register(lib);
    lib.section("SimObject");
    identity::methods(lib);
    fields::register(lib);
    reflection::methods(lib);
    copies::register(lib);
    lib.section("SimSet and SimGroup");
    sets::register(lib);
    lib.section("Timers and ticks");
    timers::register(lib);
    lib.section("Listeners and messages");
    messages::register(lib);
    lib.section("JSON");
    json::register(lib);
}

fn classes(lib: &mut Library) {
    let object = lib.class("SimObject", "");
    base_fields(lib, object);
    let set = lib.class("SimSet", "SimObject");
    lib.world.definitions.classes[set].container = Container::Set;
    let group = lib.class("SimGroup", "SimSet");
    lib.world.definitions.classes[group].container = Container::Group;
    let datablock = lib.class("SimDataBlock", "SimObject");
    lib.world.definitions.classes[datablock].is_datablock = true;
    for (name, parent) in
        [("ScriptObject", "SimObject"), ("ScriptGroup", "SimGroup"), ("ScriptMsgListener", "SimObject")]
    {
        let (class, rules) = (lib.class(name, parent), lib.rules());
        lib.world.definitions.classes[class].has_callbacks = rules.objects.callbacks != Callbacks::None;
        lib.world.link_script_classes(class);
        if name == "ScriptObject" && rules.objects.script_objects_have_enabled {
            lib.world.add_field(class, "Enabled", "TypeBool", 1, Storage::Text("1".into()));
            lib.world.definitions.classes[class].lists_fields_first = true;
        }
    }
}

fn base_fields(lib: &mut Library, class: ClassId) {
    for &(name, field) in lib.rules().objects.base_fields {
        let (type_name, storage) = match field {
            BaseField::Name => ("TypeName", Storage::Name),
            BaseField::InternalName => ("TypeString", Storage::InternalName),
            BaseField::ParentGroup => ("TypeSimObject", Storage::ParentGroup),
            BaseField::Class => ("TypeString", Storage::Class),
            BaseField::SuperClass => ("TypeString", Storage::SuperClass),
            BaseField::Hidden => ("TypeBool", Storage::Flag(Flag::Hidden, false)),
            BaseField::Locked => ("TypeBool", Storage::Flag(Flag::Locked, false)),
            BaseField::CanSave => ("TypeBool", Storage::Flag(Flag::NotSaved, true)),
            BaseField::CanSaveDynamicFields => ("TypeBool", Storage::Flag(Flag::DynamicFieldsNotSaved, true)),
            BaseField::InheritFrom => ("TypeString", Storage::CopySource),
            BaseField::PersistentId => ("TypePID", Storage::Text(tscript_sim::Value::EMPTY)),
        };
        lib.world.add_field(class, name, type_name, 1, storage);
    }
}
