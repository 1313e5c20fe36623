//! Reading a JSON object whose writer was loose about types.
//!
//! Tools spell one field in several ways, so each reader takes a list of names and uses the first that has a value.

use serde_json::Value;

use super::{ImportError, Place, Report, Result};
use crate::content::{Object, Role};
use crate::words::{Phrase, phrase};

/// A JSON value that is read as an object.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    value: &'a Value,
    /// How messages refer to this object.
    place: Place<'a>,
}

/// The type that a specification demands of a field.
#[derive(Clone, Copy)]
pub enum FieldType {
    Text,
    Number,
    Flag,
    List,
    Object,
}

impl<'a> Fields<'a> {
    /// Returns the fields of a value. Any value but an object has no fields.
    pub fn of(value: &'a Value) -> Self {
        Self { value, place: Place::Document }
    }

    /// Returns these fields with `place` as the name by which messages refer to their object.
    pub fn at(self, place: Place<'a>) -> Self {
        Self { place, ..self }
    }

    /// Returns the first of these fields that is neither null nor `""`. A name may be a path, as `extensions.depth` is.
    pub fn get(self, names: &[&str]) -> Option<&'a Value> {
        self.find(names).map(|(_, value)| value)
    }

    fn find<'n>(self, names: &[&'n str]) -> Option<(&'n str, &'a Value)> {
        names.iter().find_map(|&name| {
            let value = name.split('.').try_fold(self.value, |value, key| value.get(key))?;
            (!value.is_null() && value.as_str() != Some("")).then_some((name, value))
        })
    }

    /// Returns the fields of a member.
    pub fn child(self, names: &[&str]) -> Self {
        Self { value: self.get(names).unwrap_or(&Value::Null), ..self }
    }

    /// Returns every member, with its name.
    pub fn members(self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.value.as_object().into_iter().flatten()
    }

    /// Returns a text that reaches the model. Another type is refused, since a guess could change the story.
    pub fn prompt(self, names: &[&str]) -> Result<String> {
        self.find(names).map_or(Ok(String::new()), |(name, value)| self.text_of(name, value))
    }

    /// Returns `value` as a text that reaches the model. Another type is refused, as an error in the field `name`.
    pub fn text_of(self, name: &str, value: &Value) -> Result<String> {
        match value {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(without_carriage_returns(text)),
            other => Err(self.wrong_type(name, phrase!("type-text"), other)),
        }
    }

    /// Returns a list of texts that reach the model.
    pub fn prompts(self, name: &str) -> Result<Vec<String>> {
        let text = |item: &Value| match item {
            Value::String(text) => Ok(without_carriage_returns(text)),
            other => Err(self.wrong_type(name, phrase!("type-texts"), other)),
        };
        one_or_many(self.get(&[name])).iter().filter(|item| !item.is_null()).map(text).collect()
    }

    /// Returns a text, or a number as text. A value of another type is ignored.
    pub fn label(self, names: &[&str]) -> Option<String> {
        self.get(names).and_then(scalar_text)
    }

    /// Returns a list's texts and numbers, trimmed and without the empty ones. A single text counts as a list of one.
    pub fn labels(self, names: &[&str]) -> Vec<String> {
        trimmed(self.items(names).iter().filter_map(scalar_text))
    }

    /// Returns a list's texts and numbers, trimmed and without the empty ones. A single text is split at its commas,
    /// unless it begins with `/` as a regex does.
    pub fn list(self, names: &[&str]) -> Vec<String> {
        match self.get(names) {
            Some(Value::String(text)) if !text.starts_with('/') => trimmed(text.split(',')),
            _ => self.labels(names),
        }
    }

    /// Returns a list's items. A single value counts as a list of one.
    pub fn items(self, names: &[&str]) -> &'a [Value] {
        one_or_many(self.get(names))
    }

    /// Returns a copy of a member that is an object.
    pub fn object(self, names: &[&str]) -> Object {
        self.get(names).and_then(Value::as_object).cloned().unwrap_or_default()
    }

    /// Returns a number, which may be written as text.
    pub fn number(self, names: &[&str], report: &mut Report) -> Option<f64> {
        self.convert(names, || phrase!("type-number"), report, as_number)
    }

    /// Returns a whole number, or `None` for a negative one, which tools write for "unset".
    pub fn count(self, names: &[&str], report: &mut Report) -> Option<usize> {
        self.number(names, report).filter(|number| *number >= 0.0).map(|number| number.min(1e9) as usize)
    }

    /// Returns a flag, which may be written as a number or as text.
    pub fn flag(self, names: &[&str], report: &mut Report) -> Option<bool> {
        self.convert(names, || phrase!("type-flag"), report, |value| as_number(value).map(|number| number != 0.0))
    }

    /// Returns whether a flag is there and true.
    pub fn is_set(self, names: &[&str], report: &mut Report) -> bool {
        self.flag(names, report).unwrap_or(false)
    }

    /// Returns a role, which may be written as its name or as SillyTavern's number.
    pub fn role(self, names: &[&str], report: &mut Report) -> Role {
        let role = self.convert(
            names,
            || phrase!("type-role"),
            report,
            |value| match scalar_text(value)?.to_lowercase().trim().trim_end_matches(".0") {
                "0" | "system" => Some(Role::System),
                "1" | "user" => Some(Role::User),
                "2" | "assistant" | "model" => Some(Role::Assistant),
                _ => None,
            },
        );
        role.unwrap_or_default()
    }

    /// Notes each required field that is missing or of another type.
    pub fn require(self, required: &[(&str, FieldType)], report: &mut Report) {
        for &(name, expected) in required {
            match (self.value.get(name), expected) {
                (None | Some(Value::Null), _) => report.add_missing(self.place.field(name)),
                (Some(Value::String(_)), FieldType::Text)
                | (Some(Value::Number(_)), FieldType::Number)
                | (Some(Value::Bool(_)), FieldType::Flag)
                | (Some(Value::Array(_)), FieldType::List)
                | (Some(Value::Object(_)), FieldType::Object) => {}
                (Some(other), _) => {
                    let field = self.place.field(name);
                    report.add_unreadable(phrase!("import-field-is", field = field, found = describe(other)));
                }
            }
        }
    }

    fn convert<T>(
        self,
        names: &[&str],
        wanted: fn() -> Phrase,
        report: &mut Report,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let (name, value) = self.find(names)?;
        let converted = read(value);
        if converted.is_none() {
            report.add_unreadable(phrase!("import-field-is-not", field = self.place.field(name), wanted = wanted()));
        }
        converted
    }

    /// Returns the error for a field that has another type than `wanted`.
    pub fn wrong_type(self, name: &str, wanted: Phrase, found: &Value) -> ImportError {
        let field = self.place.field(name);
        ImportError::Invalid(phrase!("import-wrong-type", field = field, wanted = wanted, found = describe(found)))
    }
}

/// Returns the object that holds a document's fields: `data` if it has one, as cards do since V2, or else itself.
pub fn body(document: &Value) -> &Value {
    document.get("data").filter(|data| data.is_object()).unwrap_or(document)
}

/// Returns a list's items, or a single value as a list of one.
pub fn one_or_many(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        Some(other) => std::slice::from_ref(other),
        None => &[],
    }
}

/// Returns a number, however loosely it is written.
pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => number.as_f64(),
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::String(text) => match text.trim().to_lowercase().as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            digits => digits.parse().ok().filter(|number: &f64| number.is_finite()),
        },
        _ => None,
    }
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.replace("\r\n", "\n")),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn trimmed(items: impl Iterator<Item = impl AsRef<str>>) -> Vec<String> {
    items.map(|item| item.as_ref().trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

fn describe(value: &Value) -> Phrase {
    match value {
        Value::Null => phrase!("type-null"),
        Value::Bool(_) => phrase!("type-flag"),
        Value::Number(_) => phrase!("type-number"),
        Value::String(_) => phrase!("type-text"),
        Value::Array(_) => phrase!("type-list"),
        Value::Object(_) => phrase!("type-object"),
    }
}

fn without_carriage_returns(text: &str) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace('\r', "") } else { text.into() }
}
