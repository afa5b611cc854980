//! Behaviours of objects, sets, namespaces and events.

use tscript_sim::{RegistryRules, Ties};

/// When an object's `class` and `superClass` become namespaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    /// Only for a ScriptObject, when it is created. The link is permanent.
    AtCreation,
    /// Only for a script object, together with its name, when it is created. The links are permanent, and one that
    /// conflicts with an earlier link is skipped.
    AtCreationWithName,
    /// For every object, together with its name, whenever one of the three changes.
    Live,
}

/// Which classes call the script's `onAdd` and `onRemove`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callbacks {
    /// No built-in class calls them.
    None,
    /// Every class calls them.
    AllClasses,
    /// ScriptObject and ScriptGroup call them, and pass the id as a second argument.
    ScriptClasses,
}

/// A built-in field that SimObject may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseField {
    /// The object's name.
    Name,
    /// The name by which `->` finds the object.
    InternalName,
    /// The group that owns the object.
    ParentGroup,
    /// The object's script class.
    Class,
    /// The parent of the script class.
    SuperClass,
    /// Whether an editor hides the object.
    Hidden,
    /// Whether an editor refuses to change the object.
    Locked,
    /// Whether `save` writes the object.
    CanSave,
    /// Whether `save` writes the dynamic fields.
    CanSaveDynamicFields,
    /// An id that lasts from one run to the next.
    PersistentId,
    /// The name of an object whose fields are copied when this field is set.
    InheritFrom,
}

/// How objects, sets and namespaces behave.
#[derive(Clone, Copy)]
pub struct ObjectRules {
    /// How ids are assigned and read, and how a set closes a gap.
    pub registry: RegistryRules,
    /// The built-in fields of SimObject, in order, as the engine spells them.
    pub base_fields: &'static [(&'static str, BaseField)],
    /// A ScriptObject has the built-in field `Enabled`, which is listed before those of SimObject.
    pub script_objects_have_enabled: bool,
    /// `getFieldType` returns `string` for `TypeString`, and so on, and nothing for a dynamic field.
    pub short_type_names: bool,
    /// The built-in classes that only other engines have, whose names this engine's games may use freely.
    pub foreign_classes: &'static [&'static str],
    /// When `class` and `superClass` become namespaces.
    pub linking: Linking,
    /// A class that is linked already can be another object's `superClass`.
    pub linked_class_can_be_super: bool,
    /// An object keeps its `class` if a new one cannot be linked. Otherwise it is left without one.
    pub refused_class_keeps_old: bool,
    /// Where namespaces are linked live, `setName` also changes the namespace of the name.
    pub renaming_relinks: bool,
    /// Which classes call `onAdd` and `onRemove`.
    pub callbacks: Callbacks,
    /// A built-in returns an object as text, and "" for none. Otherwise it returns an integer, and -1 for none.
    pub returns_objects_as_text: bool,
    /// A word list that starts with an id has no fields.
    pub word_lists_have_no_fields: bool,

    /// The class of a declaration must be spelled in its own case, unless it is a bare word.
    pub computed_classes_keep_case: bool,
    /// `$Con::redefineBehavior` decides what happens to a declaration whose name is taken.
    pub names_are_unique: bool,
    /// A declaration fails if the object's name is the name of a class.
    pub class_names_are_reserved: bool,
    /// A declaration fails if its copy source is missing.
    pub copy_source_is_required: bool,
    /// An object that copies the fields of another joins its group, if both have one class.
    pub copy_joins_source_group: bool,
    /// Built-in fields are also copied from an object of a base class.
    pub copies_from_base_class: bool,
    /// A datablock or a singleton that is declared again copies its source again.
    pub reopening_copies_source: bool,

    /// A clone gets the original's name with the next free number. Otherwise the clone has no name.
    pub clone_is_named: bool,
    /// A clone joins the group of the original.
    pub clone_joins_group: bool,
    /// The clone of a set that is not a group has the same members.
    pub clone_shares_members: bool,
    /// `clone` copies dynamic fields unless it is asked not to. Otherwise it copies them only if asked.
    pub clone_copies_dynamic_fields: bool,
    /// A clone has its fields when `onAdd` runs. Otherwise the clone is added blank, and afterwards gets all but its
    /// internal name and its flags.
    pub clone_has_fields_on_add: bool,
    /// `assignFieldsFrom` does nothing unless both objects have one class.
    pub assign_needs_same_class: bool,
    /// `assignFieldsFrom` copies the name too.
    pub assign_copies_name: bool,
    /// `getFieldValue` and `setFieldValue` read `name[index]` as an element.
    pub field_names_take_index: bool,
    /// `getDynamicField` returns a tab and the value after the name.
    pub dynamic_field_has_value: bool,

    /// Sets call the script's `onObjectAdded` and `onObjectRemoved`.
    pub sets_report_changes: bool,
    /// A set can be a member of itself.
    pub set_can_hold_itself: bool,
    /// `clear` deletes the members of a group.
    pub group_clear_deletes: bool,
    /// A member leaves a group that is being deleted before its own deletion begins. Otherwise it only loses its owner,
    /// and the group lists all of its members to the end.
    pub dying_group_empties: bool,
    /// `isChildOfGroup` finds its group by name or path too, and not only by id.
    pub child_test_takes_name: bool,
    /// `findObjectByInternalName` returns 0 when it finds nothing.
    pub missing_child_is_zero: bool,

    /// A subscriber of an EventManager that returns false keeps the event from the later ones.
    pub subscriber_can_stop_event: bool,
    /// A subscriber that unsubscribes while it is called leaves afterwards, so the one that takes its place is called.
    pub subscriber_leaves_after_call: bool,
}

/// How scheduled events run.
#[derive(Clone, Copy)]
pub struct EventRules {
    /// The order of events that fall due at the same time.
    pub ties: Ties,
    /// `schedule` accepts `Namespace::name`.
    pub schedules_namespaced_functions: bool,
}
