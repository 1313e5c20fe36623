//! What `$meta` markers say about the containers in a game's state.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::chat::VariablePath;
use crate::content::Object;

/// The message variable that holds the [`ContainerRules`].
pub const SHAPE: &str = "$shape";
const OPEN_ARRAY: &str = "$__META_EXTENSIBLE__$";
/// The key under which all of an array's elements share a shape.
const ELEMENTS: &str = "[]";

/// What the markers say. Only containers that have markers, or lead to some, appear in the tree.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ContainerRules {
    #[serde(skip_serializing_if = "Object::is_empty")]
    meta: Object,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    members: BTreeMap<String, ContainerRules>,
}

/// The rules for one container.
#[derive(Default)]
pub struct ContainerPolicy<'a> {
    pub is_open: bool,
    pub template: Option<&'a Value>,
    required: &'a [Value],
}

impl ContainerPolicy<'_> {
    /// Anything may be added or removed.
    pub const OPEN: Self = Self { is_open: true, template: None, required: &[] };

    /// Returns whether the member may not be removed.
    pub fn requires(&self, key: &str) -> bool {
        self.required.iter().any(|required| required == key)
    }
}

impl ContainerRules {
    /// Returns the rules that these message variables hold.
    pub fn stored_in(variables: &Object) -> Self {
        variables.get(SHAPE).and_then(|shape| Self::deserialize(shape).ok()).unwrap_or_default()
    }

    /// Moves the markers out of `data` and into this tree.
    pub fn absorb(&mut self, data: &mut Value) {
        match data {
            Value::Object(members) => {
                if let Some(Value::Object(meta)) = members.shift_remove("$meta") {
                    self.meta.extend(meta);
                }
                self.members.retain(|key, _| members.contains_key(key));
                for (key, value) in members.iter_mut() {
                    self.absorb_member(key, value);
                }
            }
            Value::Array(items) => {
                items.retain(|item| !self.absorb_marker(item));
                for item in items.iter_mut() {
                    self.absorb_member(ELEMENTS, item);
                }
            }
            _ => {}
        }
    }

    fn absorb_marker(&mut self, item: &Value) -> bool {
        if item == OPEN_ARRAY {
            self.meta.insert("extensible".into(), true.into());
        } else if item["$arrayMeta"] == true {
            self.meta.extend(item["$meta"].as_object().cloned().unwrap_or_default());
        } else {
            return false;
        }
        true
    }

    fn absorb_member(&mut self, key: &str, value: &mut Value) {
        if value.is_object() || value.is_array() {
            let mut shape = self.members.remove(key).unwrap_or_default();
            shape.absorb(value);
            if shape != Self::default() {
                self.members.insert(key.into(), shape);
            }
        }
    }

    /// Returns whether `set` replaces a `[value, description]` pair whole.
    pub fn sets_strictly(&self) -> bool {
        self.flag("strictSet") == Some(true)
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.meta.get(name)?.as_bool()
    }

    /// Returns the rules for the container at `path`.
    pub fn container(&self, path: &VariablePath) -> ContainerPolicy<'_> {
        let mut shape = Some(self);
        let mut inherits = self.flag("recursiveExtensible") == Some(true);
        for key in &path.0 {
            shape = shape.and_then(|shape| shape.members.get(key).or_else(|| shape.members.get(ELEMENTS)));
            let own = |name| shape.and_then(|shape| shape.flag(name));
            inherits = own("recursiveExtensible") == Some(true) || (inherits && own("extensible") != Some(false));
        }
        let meta = |name: &str| shape.and_then(|shape| shape.meta.get(name));
        ContainerPolicy {
            is_open: inherits || meta("extensible").is_some_and(|open| open == true),
            template: meta("template"),
            required: meta("required").and_then(Value::as_array).map_or(&[], Vec::as_slice),
        }
    }
}
