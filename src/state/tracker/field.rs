//! One value's part of a sheet's schema, read as far as the tracker needs. The validator has the last word.

use serde_json::Value;

use crate::chat::number;
use crate::content::Object;

/// The limits of a list and of a text whose schema states none.
const USUAL_MAX_ENTRIES: usize = 50;
const USUAL_MAX_LETTERS: usize = 500;

/// What a sheet says of one value.
#[derive(Clone, Copy)]
pub struct SheetField<'a> {
    /// As it was written.
    outer: &'a Value,
    /// The one alternative in it that is not null, or else the same.
    inner: &'a Value,
}

/// The shape of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    Text,
    Integer,
    Number,
    Flag,
    /// An array.
    List,
    /// An object whose keys are the names of people or things.
    NamedList,
    /// An object with the properties that its schema declares.
    Group,
    Any,
}

impl<'a> SheetField<'a> {
    /// Reads a schema that has no references.
    pub fn new(outer: &'a Value) -> Self {
        let alternatives = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|name| outer[name].as_array());
        let mut alternatives = alternatives.flatten().filter(|schema| schema["type"] != "null");
        let only = alternatives.next().filter(|_| alternatives.next().is_none() && outer["type"].is_null());
        Self { outer, inner: only.unwrap_or(outer) }
    }

    /// Returns the value of a keyword.
    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.outer.get(keyword).or(self.inner.get(keyword))
    }

    /// Returns its shape, by its `type` or else by its default.
    pub fn kind(self) -> FieldKind {
        let types = self.get("type").map(|types| types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice));
        let types: Vec<_> =
            types.into_iter().flatten().filter_map(Value::as_str).filter(|name| *name != "null").collect();
        let has_properties = self.properties().next().is_some();
        match (types.as_slice(), self.get("default")) {
            (["integer"], _) => FieldKind::Integer,
            (["number"], _) => FieldKind::Number,
            (["string"], _) => FieldKind::Text,
            (["boolean"], _) => FieldKind::Flag,
            (["array"], _) | ([], Some(Value::Array(_))) => FieldKind::List,
            (["object"] | [], _) if has_properties => FieldKind::Group,
            (["object"], _) | ([], Some(Value::Object(_))) => FieldKind::NamedList,
            _ => FieldKind::Any,
        }
    }

    /// Returns the properties that it declares.
    pub fn properties(self) -> impl Iterator<Item = (&'a String, Self)> {
        let declared = self.get("properties").and_then(Value::as_object).into_iter().flatten();
        declared.map(|(key, schema)| (key, Self::new(schema)))
    }

    /// Returns the declared property of this name, in any case.
    pub fn property(self, name: &str) -> Option<(&'a String, Self)> {
        let exact = self.properties().find(|(key, _)| *key == name);
        exact.or_else(|| self.properties().find(|(key, _)| is_same_name(key, name)))
    }

    /// Returns what it says of each entry, if it is a list of either kind or a group that takes more members.
    pub fn entry(self) -> Option<Self> {
        let anything = Self::new(&Value::Bool(true));
        match (self.kind(), self.get("additionalProperties")) {
            (FieldKind::List, _) => Some(self.get("items").map_or(anything, Self::new)),
            (FieldKind::NamedList | FieldKind::Group, Some(schema @ Value::Object(_))) => Some(Self::new(schema)),
            (FieldKind::NamedList, _) => Some(anything),
            _ => None,
        }
    }

    /// Returns how many entries a list may have.
    pub fn max_entries(self) -> usize {
        self.count("maxItems").or(self.count("maxProperties")).unwrap_or(USUAL_MAX_ENTRIES)
    }

    /// Returns the least and the most that a number may be.
    pub fn range(self) -> (Option<f64>, Option<f64>) {
        let bound = |keyword| self.get(keyword).and_then(Value::as_f64);
        if self.kind() != FieldKind::Integer {
            return (bound("minimum"), bound("maximum"));
        }
        let least = bound("minimum").map(f64::ceil).or(bound("exclusiveMinimum").map(|below| below.floor() + 1.0));
        let most = bound("maximum").map(f64::floor).or(bound("exclusiveMaximum").map(|above| above.ceil() - 1.0));
        (least, most)
    }

    /// Returns the values that it is limited to, if it is.
    pub fn options(self) -> &'a [Value] {
        self.get("enum").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Returns whether an entry with this value is over, and so may make room in a list that is full.
    pub fn is_finished(self, entry: &Value) -> bool {
        self.get("x-finished").and_then(Value::as_array).is_some_and(|finished| finished.contains(entry))
    }

    /// Returns whether this is a count that begins at 1, and the value leaves none.
    pub fn is_used_up(self, value: &Value) -> bool {
        self.range().0 == Some(1.0) && as_number(value).is_some_and(|count| count <= 0.0)
    }

    /// Returns the value as near as it comes to what is asked for: clamped, clipped, and with no unknown keys.
    pub fn fitted(self, value: &Value) -> Value {
        let spelt_otherwise =
            |option: &&Value| option.as_str().zip(value.as_str()).is_some_and(|(a, b)| is_same_name(a, b));
        if let Some(option) = self.options().iter().find(spelt_otherwise) {
            return option.clone();
        }
        match (self.kind(), value) {
            (FieldKind::Integer | FieldKind::Number, _) => as_number(value).map_or(value.clone(), |n| self.clamped(n)),
            (FieldKind::Text, Value::Number(figure)) => figure.to_string().into(),
            (FieldKind::Flag, Value::String(word)) => {
                word.to_lowercase().parse::<bool>().map_or(value.clone(), Value::from)
            }
            (_, Value::String(text)) => text
                .trim()
                .chars()
                .take(self.count("maxLength").unwrap_or(USUAL_MAX_LETTERS))
                .collect::<String>()
                .into(),
            (FieldKind::List, Value::Array(items)) => {
                self.entry().map_or(value.clone(), |entry| items.iter().map(|item| entry.fitted(item)).collect())
            }
            (FieldKind::Group | FieldKind::NamedList, Value::Object(members)) => self.fitted_members(members).into(),
            _ => value.clone(),
        }
    }

    /// Returns the value that it begins with, or else the path to a part of it that has no `default`.
    pub fn initial(self) -> Result<Value, Vec<String>> {
        let given = self.get("default");
        match self.kind() {
            FieldKind::Group if given.is_none_or(Value::is_object) => {
                let mut members = given.and_then(Value::as_object).cloned().unwrap_or_default();
                for (key, field) in self.properties() {
                    if !members.contains_key(key) {
                        let within = |path| [vec!["properties".into(), key.clone()], path].concat();
                        members.insert(key.clone(), field.initial().map_err(within)?);
                    }
                }
                Ok(members.into())
            }
            FieldKind::List if given.is_none() => Ok(Value::Array(Vec::new())),
            FieldKind::NamedList if given.is_none() => Ok(Object::new().into()),
            _ => given.cloned().ok_or_else(Vec::new),
        }
    }

    fn fitted_members(self, members: &Object) -> Object {
        let with_initial = |(key, field): (&String, Self)| Some((key.clone(), field.initial().ok()?));
        let mut fitted: Object = self.properties().filter_map(with_initial).collect();
        for (name, value) in members.iter().filter(|(_, value)| !value.is_null()) {
            if let Some((key, field)) = self.property(name).or(self.entry().map(|entry| (name, entry))) {
                fitted.insert(key.clone(), field.fitted(value));
            }
        }
        fitted
    }

    fn clamped(self, figure: f64) -> Value {
        let (least, most) = self.range();
        let figure = if self.kind() == FieldKind::Integer { figure.round() } else { figure };
        number(figure.max(least.unwrap_or(f64::MIN)).min(most.unwrap_or(f64::MAX)))
    }

    fn count(self, keyword: &str) -> Option<usize> {
        self.get(keyword)?.as_u64()?.try_into().ok()
    }
}

/// Returns the number that a value is, or that a text spells.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|figure: &f64| figure.is_finite())
}

/// Returns whether two names differ in no more than case, and `_` for a space.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.trim().to_lowercase().replace('_', " ");
    plain(one) == plain(other)
}
