//! The types that a declaration can give a field, as in `TypeF32 speed = 1;`.
//!
//! An engine numbers its types at startup. The types here have the same order in every build of a release, but the
//! first number depends on what else is linked. The first numbers are those of the builds that compiled the fixtures.

/// A run of consecutively numbered types.
#[derive(Debug)]
pub(super) struct FieldTypes {
    first: u32,
    /// The names in order, as slices to concatenate.
    names: &'static [&'static [&'static str]],
}

impl FieldTypes {
    pub(super) const NONE: Self = Self { first: 0, names: &[] };
    pub(super) const T3D_3: Self = Self { first: 267, names: &[TEXTS, OTHERS] };
    pub(super) const T3D_4: Self = Self { first: 6, names: &[TEXTS, &["TypeSoundFilename"], OTHERS] };

    pub(super) fn name(&self, number: u32) -> Option<&'static str> {
        self.names.iter().copied().flatten().nth(number.checked_sub(self.first)? as usize).copied()
    }
}

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "TypeString", "TypeCaseString", "TypeRealString", "TypeCommand", "TypeFilename",
    "TypeStringFilename", "TypePrefabFilename", "TypeImageFilename", "TypeShapeFilename",
];

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "TypeS8", "TypeS32", "TypeS32Vector", "TypeF32", "TypeF32Vector", "TypeBool", "TypeBoolVector",
    "TypeFlag", "TypeColorF", "TypeColorI", "TypeSimObjectPtr", "TypeSimObjectName", "TypeName",
    "TypeParticleParameterString", "TypeMaterialName", "TypeTerrainMaterialIndex",
    "TypeTerrainMaterialName", "TypeCubemapName", "TypeRectUV", "TypeUUID", "TypePID",
];
