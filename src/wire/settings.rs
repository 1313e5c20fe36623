//! The members of a provider's request beside the prompt, and a host's changes to them.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::chat::without_nulls;
use crate::config::UpstreamConfig;
use crate::content::Object;

/// A body's members beside the prompt, by the names of the provider's API.
#[derive(Default, Serialize)]
pub struct BodySettings {
    #[serde(flatten)]
    pub members: Object,
    /// The client's fields that are passed on as it wrote them.
    #[serde(flatten, serialize_with = "serialize_as_map")]
    pub raw: Vec<(String, Box<RawValue>)>,
    /// The dotted path at which the model takes a limit on its reply.
    #[serde(skip)]
    pub limit_path: &'static str,
}

impl BodySettings {
    /// Returns the settings that are the fields of a struct, less those that are `None`.
    pub fn new(fields: impl Serialize, limit_path: &'static str) -> Self {
        Self { members: without_nulls(fields), raw: Vec::new(), limit_path }
    }

    /// Returns the member at a dotted path.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let mut names = path.split('.');
        let outermost = self.members.get(names.next()?)?;
        names.try_fold(outermost, |value, name| value.get(name))
    }

    /// Sets the member at a dotted path, and makes the objects that lead to it.
    pub fn set(&mut self, path: &str, value: Value) {
        let nested = path.rsplit('.').fold(value, |inner, name| json!({ name: inner }));
        if let Value::Object(members) = nested {
            merge(&mut self.members, &members);
        }
    }

    /// Removes the member at a dotted path.
    pub fn remove(&mut self, path: &str) {
        remove_at(&mut self.members, path);
    }

    /// Applies the upstream's `drop_fields`, then its `extra_body`. Returns the paths at which something was dropped.
    pub fn apply_overrides<'a>(&mut self, config: &'a UpstreamConfig) -> Vec<&'a str> {
        let is_overridden = |name: &str| {
            config.extra_body.0.contains_key(name)
                || config.drop_fields.0.iter().any(|path| path.split('.').next() == Some(name))
        };
        for (name, json) in self.raw.extract_if(.., |(name, _)| is_overridden(name)) {
            self.members.insert(name, serde_json::from_str(json.get()).unwrap_or_default());
        }
        let mut dropped = Vec::new();
        for path in &config.drop_fields.0 {
            if remove_at(&mut self.members, path).is_some() {
                dropped.push(path.as_str());
            }
        }
        merge(&mut self.members, &config.extra_body.0);
        dropped
    }
}

fn serialize_as_map<S: Serializer>(members: &[(String, Box<RawValue>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(name, json)| (name, json)))
}

/// Removes the member at a dotted path, and returns it.
fn remove_at(members: &mut Object, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((name, rest)) => remove_at(members.get_mut(name)?.as_object_mut()?, rest),
        None => members.shift_remove(path),
    }
}

fn merge(members: &mut Object, extra: &Object) {
    for (name, value) in extra {
        match (members.entry(name).or_insert(Value::Null), value) {
            (Value::Object(inner), Value::Object(more)) => merge(inner, more),
            (member, value) => member.clone_from(value),
        }
    }
}
