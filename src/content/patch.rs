//! Patches: a struct's fields, each of which may be left out.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Some of the values of a `Whole`. The default has none.
pub trait Patch<Whole>: Default + DeserializeOwned {
    /// Returns a patch that gives every value of `whole`.
    fn of(whole: Whole) -> Self;

    /// Writes the given values into `whole`.
    fn apply(self, whole: &mut Whole);

    /// Makes the changes that lead from `before` to `after`, and leaves alone what is the same in both.
    fn follow(&mut self, before: &Self, after: &Self);

    /// Leaves out each value that `inherited` gives too, unless `is_own` accepts its name. `name` is this patch's.
    fn drop_inherited(&mut self, name: &str, inherited: &Self, is_own: &dyn Fn(&str) -> bool);

    /// Returns the dotted names of the given values. `name` is this patch's.
    fn names(&self, name: &str) -> Vec<String>;

    /// Reads a patch that stands as a field of another.
    fn read_field<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(deserializer)?.unwrap_or_default())
    }
}

/// One value, given or not.
impl<T: Clone + PartialEq + DeserializeOwned> Patch<T> for Option<T> {
    fn of(whole: T) -> Self {
        Some(whole)
    }

    fn apply(self, whole: &mut T) {
        if let Some(given) = self {
            *whole = given;
        }
    }

    fn follow(&mut self, before: &Self, after: &Self) {
        if before != after {
            self.clone_from(after);
        }
    }

    fn drop_inherited(&mut self, name: &str, inherited: &Self, is_own: &dyn Fn(&str) -> bool) {
        if self == inherited && !is_own(name) {
            *self = None;
        }
    }

    fn names(&self, name: &str) -> Vec<String> {
        if self.is_some() { vec![name.into()] } else { Vec::new() }
    }

    /// Reads null as a value where `T` can be null, and otherwise as a field that was left out.
    fn read_field<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::deserialize(deserializer)?.or_else(|| T::deserialize(Value::Null).ok()))
    }
}

/// Returns whether a value is its default, which for a patch is to give nothing.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Returns the name of a field of the patch that is called `parent`. The outermost has no name.
pub(super) fn dotted(parent: &str, field: &str) -> String {
    if parent.is_empty() { field.into() } else { format!("{parent}.{field}") }
}

/// Declares a struct, its built-in values and its [`Patch`] from one list of fields.
///
/// A field is patched as a whole, unless `as` names a patch for it. Its name is its key in JSON and TOML.
macro_rules! patchable {
    (@patch $whole:ty) => { Option<$whole> };
    (@patch $whole:ty, $patch:ty) => { $patch };
    (
        $(#[$attribute:meta])*
        pub struct $whole:ident as $patch:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $kind:ty $(as $field_patch:ty)? = $built_in:expr,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[serde(default)]
        pub struct $whole {
            $($(#[$field_attribute])* #[schema(required)] pub $field: $kind,)*
        }

        impl Default for $whole {
            fn default() -> Self {
                Self { $($field: $built_in,)* }
            }
        }

        #[doc = concat!("The fields of [`", stringify!($whole), "`] that were given.")]
        #[derive(Debug, Default, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $patch {
            $(
                #[serde(deserialize_with = "Patch::read_field", skip_serializing_if = "patch::is_default")]
                pub $field: patchable!(@patch $kind $(, $field_patch)?),
            )*
        }

        impl Patch<$whole> for $patch {
            fn of(whole: $whole) -> Self {
                Self { $($field: Patch::of(whole.$field),)* }
            }

            fn apply(self, whole: &mut $whole) {
                $(self.$field.apply(&mut whole.$field);)*
            }

            fn follow(&mut self, before: &Self, after: &Self) {
                $(self.$field.follow(&before.$field, &after.$field);)*
            }

            fn drop_inherited(&mut self, name: &str, inherited: &Self, is_own: &dyn Fn(&str) -> bool) {
                $(self.$field.drop_inherited(&patch::dotted(name, stringify!($field)), &inherited.$field, is_own);)*
            }

            fn names(&self, name: &str) -> Vec<String> {
                [$(self.$field.names(&patch::dotted(name, stringify!($field))),)*].concat()
            }
        }
    };
}
pub(super) use patchable;
