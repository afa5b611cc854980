//! Object declarations: `new`, `singleton` and `datablock`.
//!
//! A declaration is opened, its fields are set, and then it is closed, which registers the object. Between those points
//! the object is a [`PendingObject`] on the call stack.

use tscript_grammar::ast::ObjectKeyword;
use tscript_grammar::lossy_text;
use tscript_sim::{ClassId, Name, Object, ObjectId, Stage};

use super::{FieldSelection, Placement, Registration, Subject, World, catch_panic};
use crate::diagnostic::abbreviated;
use crate::{DiagnosticKind, Error, ErrorKind, Result};

/// An object whose fields are being set.
pub(crate) enum PendingObject {
    /// A new object, which has no id yet.
    New {
        object: Box<Object>,
        name: Option<Name>,
        /// The value of the object's `parentGroup` field.
        group: Option<ObjectId>,
        keyword: ObjectKeyword,
    },
    /// An existing object that `singleton` or `datablock` declares again.
    Redeclared(ObjectId),
}

/// The outcome of opening a declaration.
pub(crate) enum DeclarationStart {
    /// The object is pending, and its fields can be set.
    Begun,
    /// No object is created. A warning has been reported.
    Refused,
    /// The caller must delete this object, which has the wanted name, and then try again.
    Replaces(ObjectId),
}

impl PendingObject {
    #[inline]
    pub(crate) fn subject(&self) -> Subject {
        match self {
            PendingObject::New { .. } => Subject::New,
            PendingObject::Redeclared(id) => Subject::Registered(*id),
        }
    }
}

impl World {
    /// Opens a declaration: applies the engine's rules for names that are taken, and copies the fields of `source`.
    pub(crate) fn open_declaration(
        &mut self,
        keyword: ObjectKeyword,
        class: ClassId,
        mut name: Option<Name>,
        source: Option<&Name>,
    ) -> Result<DeclarationStart> {
        if keyword == ObjectKeyword::Datablock && !self.definitions.classes[class].is_datablock {
            return Ok(self.refuse(format!(
                "`{}` is not a class of datablock",
                lossy_text(self.definitions.classes[class].name.text())
            )));
        }
        if let Some(taken) = name.clone() {
            match taken.object() {
                // A datablock is declared again only over another datablock.
                Some(old) if keyword == ObjectKeyword::Datablock && !self.is_datablock(old) => {}
                Some(old) if keyword != ObjectKeyword::New => return self.reopen(old, class, source),
                Some(old) if self.rules.objects.names_are_unique => match self.resolve_name_conflict(&taken, old)? {
                    Ok(other) => name = other,
                    Err(outcome) => return Ok(outcome),
                },
                _ if self.rules.objects.class_names_are_reserved
                    && self.definitions.classes.named(&taken).is_some()
                    && (self.definitions.classes.named(&taken) == Some(class)
                        || !self.release_foreign_class(&taken)) =>
                {
                    return Ok(self.refuse(format!(
                        "an object cannot be called `{}`, which is a class",
                        lossy_text(taken.text())
                    )));
                }
                _ => {}
            }
        }
        let original = source.and_then(Name::object);
        if let (Some(source), None) = (source, original) {
            self.warn_of_missing_object(source.text(), "to copy fields from");
            if self.rules.objects.copy_source_is_required {
                return Ok(DeclarationStart::Refused);
            }
        }
        self.begin_object(keyword, class, name)?;
        if let Some(original) = original {
            self.copy_fields(original, Subject::New, FieldSelection::All)?;
        }
        Ok(DeclarationStart::Begun)
    }

    fn is_datablock(&self, id: ObjectId) -> bool {
        self.class_of(id).is_some_and(|class| class.is_datablock)
    }

    /// Makes a new object pending, without any checks.
    #[inline]
    pub(crate) fn begin_object(&mut self, keyword: ObjectKeyword, class: ClassId, name: Option<Name>) -> Result<()> {
        let object = match self.definitions.classes[class].data_makers.is_empty() {
            true => self.instantiate(class),
            false => catch_panic(|| Ok(self.instantiate(class)))?,
        };
        self.calls.declared.push(PendingObject::New { object, name, group: None, keyword });
        Ok(())
    }

    /// Opens a declaration of an object that already exists.
    fn reopen(&mut self, old: ObjectId, class: ClassId, source: Option<&Name>) -> Result<DeclarationStart> {
        if self.heap.objects.get(old).is_some_and(|object| object.class != class) {
            return Ok(self.refuse(format!(
                "{} cannot be declared again as {}",
                self.describe(old),
                lossy_text(self.definitions.classes[class].name.text())
            )));
        }
        if let Some(original) = source.and_then(Name::object).filter(|_| self.rules.objects.reopening_copies_source) {
            self.copy_fields(original, Subject::Registered(old), FieldSelection::All)?;
        }
        self.calls.declared.push(PendingObject::Redeclared(old));
        Ok(DeclarationStart::Begun)
    }

    /// Applies `$Con::redefineBehavior` to a name that is taken. Returns the name to use instead, or as the inner error
    /// the outcome that ends the declaration.
    fn resolve_name_conflict(
        &mut self,
        taken: &Name,
        holder: ObjectId,
    ) -> Result<Result<Option<Name>, DeclarationStart>> {
        let setting = |name: &[u8]| Ok::<_, Error>(self.text(&self.global(name)?.unwrap_or_default()));
        let (behavior, postfix) = (setting(b"Con::redefineBehavior")?, setting(b"Con::redefineBehaviorPostfix")?);
        let can_be_deleted =
            holder != ObjectId::ROOT && self.heap.objects.get(holder).is_some_and(|old| old.stage == Stage::Alive);
        self.meter().charge_bytes(behavior.len() + postfix.len() + taken.text().len());
        Ok(Ok(match &behavior.to_ascii_lowercase()[..] {
            b"replaceexisting" if can_be_deleted => return Ok(Err(DeclarationStart::Replaces(holder))),
            b"renamenew" => self.numbered_name(taken.text(), 1),
            b"unnamenew" => None,
            other => {
                self.check_room_for_name(taken.text().len() + postfix.len())?;
                let longer = [&taken.text()[..], &postfix].concat();
                if other != b"postfixnew" || self.heap.is_name_taken(&longer) {
                    return Ok(Err(
                        self.refuse(format!("the name `{}` is taken by object {holder}", abbreviated(taken.text())))
                    ));
                }
                self.optional_name(&longer)
            }
        }))
    }

    /// Returns the first unused name that consists of `stem` and a number, counting from `first`.
    pub(crate) fn numbered_name(&mut self, stem: &[u8], first: u32) -> Option<Name> {
        let free = self.heap.objects.free_name(stem, first, &self.heap.names)?;
        self.optional_name(&free)
    }

    /// Warns that an object is not created, and why.
    pub(crate) fn refuse(&mut self, reason: String) -> DeclarationStart {
        self.warn_about(DiagnosticKind::Object, reason.as_bytes(), |_| {
            (reason.clone(), Some("the object is not made".into()))
        });
        DeclarationStart::Refused
    }

    pub(crate) fn warn_of_unknown_class(&mut self, class: &[u8]) {
        self.warn_about(DiagnosticKind::UnknownClass, class, |world| {
            let help = world.suggest(class, || world.definitions.classes.iter().map(|class| class.name.text()));
            (format!("there is no class `{}`", abbreviated(class)), help)
        });
    }

    /// Registers the innermost pending object. The returned task runs its callbacks and adds it to its group.
    #[inline]
    pub(crate) fn close_declaration(&mut self, parent: Option<ObjectId>) -> Result<Registration> {
        let placement = parent.map_or(Placement::Default, Placement::Parent);
        let (object, name, group, keyword) = match self.calls.declared.pop() {
            Some(PendingObject::New { object, name, group, keyword }) => (object, name, group, keyword),
            Some(PendingObject::Redeclared(id)) => return Ok(Registration::redeclared(id, placement)),
            None => return Err(Error::of(ErrorKind::Usage, "no object is being declared")),
        };
        let (id, placement) = match keyword {
            ObjectKeyword::Datablock => (self.heap.objects.take_datablock_id(), Placement::Datablocks),
            _ => (self.heap.objects.take_id(), placement),
        };
        let id = id.ok_or_else(|| Error::of(ErrorKind::Limit, "all object ids are used up"))?;
        self.register_object(object, id, name);
        if group.is_some() {
            self.set_parent_group(Subject::Registered(id), group);
        }
        Ok(Registration::new(id, placement))
    }
}
