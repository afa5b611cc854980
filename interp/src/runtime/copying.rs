//! Copying the fields of one object to another, for `new Class(Name : Source)`, `clone` and `assignFieldsFrom`.

use tscript_sim::{ClassId, ObjectId};

use super::{Field, Storage, Subject, World};
use crate::Result;

/// Which fields to copy. The name is never copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldSelection {
    All,
    Builtin,
    /// The built-in fields except the group, the internal name and the flags.
    Content,
}

impl World {
    /// Copies an object's fields over those of another. Built-in fields are copied only if the classes fit.
    pub(crate) fn copy_fields(&mut self, from: ObjectId, to: Subject, copying: FieldSelection) -> Result<()> {
        let (Some(source), Some(target)) = (self.heap.objects.get(from), self.subject(to)) else { return Ok(()) };
        let (class, is_same_class) = (source.class, source.class == target.class);
        if is_same_class {
            self.copy_stored_fields(from, to);
        } else if !(self.rules.objects.copies_from_base_class && self.definitions.classes.is_a(target.class, class)) {
            return self.copy_dynamic_fields(from, to, copying);
        }
        let joins_group = self.rules.objects.copy_joins_source_group;
        self.copy_builtin_fields(from, to, class, |field| match field.storage {
            Storage::Name | Storage::CopySource => false,
            Storage::Text(_) => !is_same_class,
            Storage::ParentGroup => joins_group && copying != FieldSelection::Content,
            Storage::InternalName | Storage::Flag(..) => copying != FieldSelection::Content,
            _ => true,
        })?;
        self.copy_dynamic_fields(from, to, copying)
    }

    /// Replaces the whole table of built-in fields, which is quicker than copying each field.
    fn copy_stored_fields(&mut self, from: ObjectId, to: Subject) {
        let extras = self.heap.objects.get(from).and_then(|source| source.extras());
        let stored = extras.map(|extras| extras.builtin_fields.clone()).unwrap_or_default();
        self.meter().charge_memory(stored.bytes_of_copy());
        self.meter().charge(stored.count() as u64);
        if let Some(target) = self.subject_mut(to).filter(|target| stored.count() > 0 || target.extras().is_some()) {
            target.extras_mut().builtin_fields = stored;
            self.queue_field_hooks(to, |name| !name.text().eq_ignore_ascii_case(b"parentGroup"));
        }
    }

    fn copy_builtin_fields(
        &mut self,
        from: ObjectId,
        to: Subject,
        class: ClassId,
        is_copied: impl Fn(&Field) -> bool,
    ) -> Result<()> {
        // `superClass` is copied first, because setting `class` links it under the current `superClass`.
        let mut fields = self.definitions.classes.fields(class);
        fields.sort_by_key(|field| !matches!(field.storage, Storage::SuperClass));
        self.meter().charge(fields.len() as u64);
        for field in fields.iter().filter(|field| is_copied(field)) {
            if let Storage::ParentGroup = field.storage {
                let group = self.heap.objects.get(from).and_then(|source| source.group());
                self.set_parent_group(to, group.filter(|&group| group != ObjectId::ROOT));
                continue;
            }
            self.meter().charge(field.count.into());
            // A name that the source was never given does not erase the target's.
            let is_name = matches!(field.storage, Storage::Class | Storage::SuperClass | Storage::InternalName);
            for index in 0..field.count as i32 {
                let value = self.read_builtin(Subject::Registered(from), field, index)?;
                if !(is_name && value.is_empty()) {
                    self.write_builtin(to, field, index, &value)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn copy_dynamic_fields(&mut self, from: ObjectId, to: Subject, copying: FieldSelection) -> Result<()> {
        let (meter, is_wanted) = (self.meter().clone(), copying == FieldSelection::All);
        let source = self.heap.objects.get_mut(from).filter(|_| is_wanted && to != Subject::Registered(from));
        let Some(source) = source else { return Ok(()) };
        let _copy = meter.reserve(source.fields.bytes_of_copy())?;
        // The source lends its table, so that the target can be borrowed for writing.
        let fields = std::mem::take(&mut source.fields);
        if let Some(target) = self.subject_mut(to) {
            fields.iter(&meter).for_each(|(key, value)| target.fields.set(&key, value.clone()));
        }
        if let Some(source) = self.heap.objects.get_mut(from) {
            source.fields = fields;
        }
        Ok(())
    }
}
