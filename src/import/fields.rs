//! Reading a JSON object whose writer was loose about types.
//!
//! Tools spell one field in several ways, so each reader takes a list of names and uses the first that has a value.

use serde_json::Value;

use super::{ImportError, Report, Result};
use crate::content::{Object, Role};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    value: &'a Value,
    /// How messages refer to this object.
    place: &'a str,
}

/// The type that a specification demands of a field.
#[derive(Clone, Copy)]
pub enum Expected {
    Text,
    Number,
    Flag,
    List,
    Object,
}

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Self {
        Self { value, place: "" }
    }

    pub fn at(self, place: &'a str) -> Self {
        Self { place, ..self }
    }

    /// Names may be paths such as `extensions.depth`. Null and `""` count as absent.
    pub fn get(self, names: &[&str]) -> Option<&'a Value> {
        self.find(names).map(|(_, value)| value)
    }

    fn find<'n>(self, names: &[&'n str]) -> Option<(&'n str, &'a Value)> {
        names.iter().find_map(|&name| {
            let value = name.split('.').try_fold(self.value, |value, key| value.get(key))?;
            (!value.is_null() && value.as_str() != Some("")).then_some((name, value))
        })
    }

    pub fn child(self, names: &[&str]) -> Self {
        Self { value: self.get(names).unwrap_or(&Value::Null), ..self }
    }

    pub fn members(self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.value.as_object().into_iter().flatten()
    }

    /// Text that reaches the model. Guessing at another type could change the story, so it is refused.
    pub fn prompt(self, names: &[&str]) -> Result<String> {
        match self.find(names) {
            None => Ok(String::new()),
            Some((_, Value::String(text))) => Ok(without_carriage_returns(text)),
            Some((name, other)) => Err(self.wrong_type(name, "text", other)),
        }
    }

    pub fn prompts(self, name: &str) -> Result<Vec<String>> {
        let text = |item: &Value| match item {
            Value::String(text) => Ok(without_carriage_returns(text)),
            other => Err(self.wrong_type(name, "a list of texts", other)),
        };
        one_or_many(self.get(&[name])).iter().filter(|item| !item.is_null()).map(text).collect()
    }

    pub fn label(self, names: &[&str]) -> Option<String> {
        self.get(names).and_then(scalar_text)
    }

    /// A list, or one text whose items are separated by commas.
    pub fn list(self, names: &[&str]) -> Vec<String> {
        let items: Vec<String> = match self.get(names) {
            Some(Value::String(text)) if !text.starts_with('/') => text.split(',').map(Into::into).collect(),
            other => one_or_many(other).iter().filter_map(scalar_text).collect(),
        };
        items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
    }

    pub fn items(self, names: &[&str]) -> &'a [Value] {
        one_or_many(self.get(names))
    }

    pub fn object(self, names: &[&str]) -> Object {
        self.get(names).and_then(Value::as_object).cloned().unwrap_or_default()
    }

    pub fn number(self, names: &[&str], report: &mut Report) -> Option<f64> {
        self.convert(names, "a number", report, as_number)
    }

    /// A whole number; tools write -1 for "unset".
    pub fn count(self, names: &[&str], report: &mut Report) -> Option<usize> {
        self.number(names, report).filter(|number| *number >= 0.0).map(|number| number.min(1e9) as usize)
    }

    pub fn flag(self, names: &[&str], report: &mut Report) -> Option<bool> {
        self.convert(names, "true or false", report, |value| as_number(value).map(|number| number != 0.0))
    }

    pub fn is_set(self, names: &[&str], report: &mut Report) -> bool {
        self.flag(names, report).unwrap_or(false)
    }

    pub fn role(self, names: &[&str], report: &mut Report) -> Role {
        let role = self.convert(names, "a role", report, |value| match scalar_text(value)?.to_lowercase().trim() {
            "0" | "system" => Some(Role::System),
            "1" | "user" => Some(Role::User),
            "2" | "assistant" | "model" => Some(Role::Assistant),
            _ => None,
        });
        role.unwrap_or_default()
    }

    /// Notes each required field that is missing or of another type.
    pub fn require(self, required: &[(&str, Expected)], report: &mut Report) {
        for &(name, expected) in required {
            let problem = match (self.value.get(name), expected) {
                (None, _) => "is missing".into(),
                (Some(Value::String(_)), Expected::Text)
                | (Some(Value::Number(_)), Expected::Number)
                | (Some(Value::Bool(_)), Expected::Flag)
                | (Some(Value::Array(_)), Expected::List)
                | (Some(Value::Object(_)), Expected::Object) => continue,
                (Some(other), _) => format!("is {}", describe(other)),
            };
            report.deviate(format!("{} {problem}", self.name(name)));
        }
    }

    fn convert<T>(
        self,
        names: &[&str],
        wanted: &str,
        report: &mut Report,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let (name, value) = self.find(names)?;
        let converted = read(value);
        if converted.is_none() {
            report.deviate(format!("{} is not {wanted}", self.name(name)));
        }
        converted
    }

    pub fn wrong_type(self, name: &str, wanted: &str, found: &Value) -> ImportError {
        ImportError::Invalid(format!("{} must be {wanted}, but is {}", self.name(name), describe(found)))
    }

    fn name(self, name: &str) -> String {
        if self.place.is_empty() { format!("`{name}`") } else { format!("`{name}` of {}", self.place) }
    }
}

pub fn one_or_many(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        Some(other) => std::slice::from_ref(other),
        None => &[],
    }
}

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
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn without_carriage_returns(text: &str) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace('\r', "") } else { text.into() }
}

fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}
