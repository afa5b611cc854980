//! The property that saved objects read back.

use proptest::prelude::*;
use tscript::{Dialect, Engine, Object};

use crate::{Game, Loss, Observations, awkward_text, compare, config, dialect, tag_text, value};

const OBJECTS: usize = 7;
const CLASSES: [&str; 9] = [
    "SimGroup",
    "SimSet",
    "ScriptGroup",
    "SimObject",
    "ScriptObject",
    "SimDataBlock",
    "ArrayObject",
    "Array",
    "EventManager",
];
const GETTERS: [&str; 10] = [
    "getClassName",
    "getInternalName",
    "getClassNamespace",
    "getSuperClassNamespace",
    "getCanSave",
    "isEditorOnly",
    "isNameChangeAllowed",
    "getName",
    "isHidden",
    "isLocked",
];

/// Generates a statement that changes one of the objects `$o0`, `$o1` and so on. A statement that does not suit the
/// object's class only causes a warning.
fn change() -> impl Strategy<Value = String> {
    let select = |choices: &'static str| prop::sample::select(choices.split('|').collect::<Vec<_>>());
    let others = "setHidden(1)|setLocked(1)|setCanSave(0)|setEditorOnly(1)|setNameChangeAllowed(0)|moveNext()|\
        canSaveDynamicFields = 0|caseSensitive = 1|registerEvent(Ping)|queue = Q|persistentId = 5|a[1, 2] = 3|\
        setFieldValue(\"1[2]\", 3, \"\")|setName(Twin)|setName(Twin)|setName(SimDataBlock)";
    let action = prop_oneof![
        2 => (0..OBJECTS).prop_map(|member| format!("add($o{member})")),
        1 => (0..OBJECTS).prop_map(|member| format!("bringToFront($o{member})")),
        4 => (awkward_text(), value()).prop_map(|(name, value)| format!("setFieldValue(\"f\" @ {name}, {value})")),
        2 => (awkward_text(), value()).prop_map(|(name, value)| format!("setFieldValue({name} @ \"_\", {value})")),
        1 => (select("new|if|in|datablock|singleton|assert|foreach|SPC|TypeF32|x|key0|class1|"), value())
            .prop_map(|(name, value)| format!("setFieldValue(\"{name}\", {value})")),
        3 => (awkward_text(), value()).prop_map(|(key, value)| format!("push_back({key}, {value})")),
        1 => awkward_text().prop_map(|name| format!("setName({name})")),
        1 => awkward_text().prop_map(|name| format!("setInternalName({name})")),
        1 => select("setClassNamespace|setSuperClassNamespace").prop_map(|method| format!("{method}({method}#)")),
        1 => awkward_text().prop_map(|kind| format!("typed = 1; $o#.setFieldType(typed, {kind})")),
        5 => select(others).prop_map(str::to_owned),
    ];
    (0..OBJECTS, action).prop_map(|(at, action)| format!("$o#.{action};").replace('#', &at.to_string()))
}

/// Returns the objects that `save` is asked to write, depth first.
fn saved_objects(game: &mut Game, dialect: Engine) -> Vec<Object> {
    let top = game.get("$top");
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(game.vm.find(&top)));
    while let Some(object) = pending.pop() {
        let is_excluded = matches!(Dialect::of_engine(dialect), Dialect::T3d3 | Dialect::T3d4)
            && game.get(&format!("{}.getCanSave()", object.id())) == "0";
        if !is_excluded && !found.contains(&object) {
            found.push(object);
            pending.extend(game.vm.members(object).into_iter().rev());
        }
    }
    found
}

fn observe(game: &mut Game, dialect: Engine, objects: &[Object]) -> Observations {
    let mut seen = Observations::new();
    let number = |object: Object| objects.iter().position(|&known| known == object);
    for (at, &object) in objects.iter().enumerate() {
        let id = object.id();
        let mut see = |excuse, label: &str, value| drop(seen.insert((at, excuse, label.to_owned()), value));
        for getter in GETTERS {
            // Names ignore letter case.
            see(None, getter, game.get(&format!("{id}.{getter}()")).to_lowercase());
        }
        let members: Vec<_> = game.vm.members(object).into_iter().filter_map(number).collect();
        see(None, "members", format!("{members:?}"));
        see(None, "group", format!("{:?}", game.vm.group(object).and_then(number)));
        if game.vm.is_a(object, "EventManager") {
            see(Some(Loss::NativeState), "event", game.get(&format!("{id}.isRegisteredEvent(Ping)")));
        }
        let mut values = Vec::new();
        let saves_dynamic_fields =
            Dialect::of_engine(dialect) == Dialect::Tge || game.get(&format!("{id}.canSaveDynamicFields")) == "1";
        for field in game.vm.fields(object) {
            let label = format!("field {}", field.name().to_lowercase());
            if field.is_dynamic() && saves_dynamic_fields {
                values.push((label, field.value().clone()));
            } else if !field.is_dynamic() && label != "field parentgroup" {
                see(None, &label, field.value().as_bytes().escape_ascii().to_string().to_lowercase());
            }
        }
        if saves_dynamic_fields {
            see(None, "type", game.get(&format!("{id}.getFieldType(typed)")).to_lowercase());
        }
        let mut pairs = 0;
        if game.vm.has_method(object, "getCurrent") {
            see(None, "cursor", game.get(&format!("{id}.getCurrent()")));
            pairs = game.get(&format!("{id}.count()")).parse().unwrap();
        }
        for index in 0..pairs {
            for getter in ["getKey", "getValue"] {
                values.push((format!("{getter} {index}"), game.vm.call_method(object, getter, (index,)).unwrap()));
            }
        }
        // Names that are not UTF-8 can share a label.
        values.sort_by_key(|(label, value)| (label.clone(), value.as_bytes().into_owned()));
        for (index, (label, value)) in values.into_iter().enumerate() {
            see(None, &format!("{index} {label}"), value.as_bytes().escape_ascii().to_string());
            game.vm.set_global("value", value).unwrap();
            see(Some(Loss::Tag), &format!("{index} {label}"), game.get(&tag_text("$value")));
        }
    }
    game.warnings();
    seen
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn saved_objects_read_back_or_are_named_in_a_warning(
        dialect in dialect(),
        top in prop::sample::select(&CLASSES[..3]),
        classes in prop::collection::vec(prop_oneof![0..3_usize, 0..CLASSES.len()], OBJECTS - 1),
        memberships in prop::collection::vec((0..OBJECTS, 0..OBJECTS), 0..24),
        changes in prop::collection::vec(change(), 0..40),
    ) {
        let mut game = Game::new(dialect);
        game.run(&format!("$top = $o0 = new {top}();"));
        for (at, &class) in (1..).zip(&classes) {
            game.run(&format!("$o{at} = new {}();", CLASSES[class]));
        }
        // An array takes the argument of `add` as a key, which is as good a change as any.
        for (set, member) in [(0, 1), (0, 2)].into_iter().chain(memberships) {
            game.run(&format!("$o{set}.add($o{member});"));
        }
        game.run(&changes.concat());
        game.run("$top.setCanSave(true);");
        let objects = saved_objects(&mut game, dialect);
        let before = observe(&mut game, dialect, &objects);
        let twin = game.vm.find("Twin").and_then(|twin| objects.iter().position(|&object| object == twin));
        game.run(r#"$top.save("saved.cs"); $top.save("saved.cs", false, "$top = ");"#);
        let warnings = game.warnings();

        let mut fresh = game.reloaded(dialect);
        let loaded = saved_objects(&mut fresh, dialect);
        let markers: Vec<_> = objects.iter().map(|object| format!("object {} ", object.id())).collect();
        compare(&before, &observe(&mut fresh, dialect, &loaded), &markers, &warnings, &game.saved());
        prop_assert!(twin.is_none_or(|twin| fresh.vm.find("Twin") == Some(loaded[twin])), "{}", game.saved());
        prop_assert!(fresh.vm.globals().iter().all(|name| !name.contains("Saved")));
    }
}
