//! A sheet: the JSON Schema of a state that the tracker keeps for a card that has none.

use jsonschema::{PatternOptions, ValidationError, Validator};
use serde_json::Value;

use super::field::{FieldKind, SheetField};
use crate::chat::{VariablePath, json_size};
use crate::content::Object;
use crate::words::{Phrase, phrase};

/// With its references spelt out. It is in every call.
const MAX_SCHEMA_BYTES: usize = 16 << 10;
pub(super) const MAX_SCHEMA_DEPTH: usize = 16;
/// The state is in every call and every prompt, so this bounds both.
const MAX_STATE_BYTES: usize = 16 << 10;
/// A pattern that compiles to more is refused.
const MAX_PATTERN_BYTES: usize = 1 << 20;

/// A schema that has been checked, and the state that it begins with.
pub struct Sheet {
    /// With no references left in it.
    schema: Value,
    validator: Validator,
    pub(super) initial: Object,
    /// Whether it is one of ours, whose keys have names in every language.
    pub is_built_in: bool,
}

impl Sheet {
    /// Checks a schema. An error names the place in it.
    pub fn compile(written: &Value) -> Result<Self, Phrase> {
        let mut inliner = Inliner { root: written, path: Vec::new(), room: MAX_SCHEMA_BYTES };
        let schema = inliner.inline(written)?;
        let patterns = PatternOptions::regex().size_limit(MAX_PATTERN_BYTES);
        let validator = jsonschema::options().offline().with_pattern_options(patterns).build(&schema);
        let validator = validator.map_err(|error| wrong_at(&place_of(&error), Phrase::verbatim(&error)))?;
        let root = SheetField::new(&schema);
        if root.kind() != FieldKind::Group {
            return Err(phrase!("tracker-schema-no-object"));
        }
        let initial = root.initial().map_err(|path| wrong_at(&path, phrase!("tracker-schema-no-default")))?;
        check_size(&initial)?;
        if let Err(error) = validator.validate(&initial) {
            let place = VariablePath(place_of(&error)).to_string();
            return Err(phrase!("tracker-schema-bad-default", place = place, reason = Phrase::verbatim(&error)));
        }
        let Value::Object(initial) = initial else { return Err(phrase!("tracker-schema-no-object")) };
        Ok(Self { schema, validator, initial, is_built_in: false })
    }

    /// Returns what it says of the whole state.
    pub fn root(&self) -> SheetField<'_> {
        SheetField::new(&self.schema)
    }

    /// Returns what it says of the value at a path, and whether that is an entry of a list.
    pub fn field_at(&self, path: &VariablePath) -> Option<(SheetField<'_>, bool)> {
        path.0.iter().try_fold((self.root(), false), |(parent, _), key| {
            let declared = parent.properties().find(|(name, _)| *name == key);
            declared.map(|(_, field)| (field, false)).or(parent.entry().map(|entry| (entry, true)))
        })
    }

    /// Returns a state with every key of the sheet, or why the sheet refuses it.
    pub fn conform(&self, mut data: Value) -> Result<Value, Phrase> {
        self.complete(&mut data);
        self.check(&data)?;
        Ok(data)
    }

    /// Gives a state the keys that it lacks, at their defaults.
    pub(super) fn complete(&self, data: &mut Value) {
        if !data.is_object() {
            *data = Object::new().into();
        }
        for (key, value) in &self.initial {
            if data.get(key).is_none() {
                data[key] = value.clone();
            }
        }
    }

    /// Fails if a state is too large, or the schema refuses it.
    pub(super) fn check(&self, data: &Value) -> Result<(), Phrase> {
        check_size(data)?;
        self.errors(data).next().map_or(Ok(()), Err)
    }

    /// Returns all that the schema finds wrong with a state.
    pub(super) fn errors<'a>(&'a self, data: &'a Value) -> impl Iterator<Item = Phrase> {
        self.validator.iter_errors(data).map(|error| match place_of(&error).as_slice() {
            [] => Phrase::verbatim(&error),
            place => Phrase::Verbatim(format!("{}: {error}", VariablePath(place.into()))),
        })
    }
}

/// Fails if a state is larger than a tracked one may be.
pub(super) fn check_size(data: &Value) -> Result<(), Phrase> {
    if json_size(data) > MAX_STATE_BYTES {
        return Err(phrase!("tracker-state-too-large", kib = MAX_STATE_BYTES >> 10));
    }
    Ok(())
}

/// Spells out a schema's references within a budget, so that checking a value takes a bounded time.
struct Inliner<'a> {
    root: &'a Value,
    path: Vec<String>,
    room: usize,
}

impl Inliner<'_> {
    fn inline(&mut self, value: &Value) -> Result<Value, Phrase> {
        if self.path.len() > MAX_SCHEMA_DEPTH {
            return Err(wrong_at(&self.path, phrase!("tracker-schema-too-deep", levels = MAX_SCHEMA_DEPTH)));
        }
        match value {
            Value::Object(members) => self.inline_members(members).map(Value::from),
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| self.below(&index.to_string(), item)).collect()
            }
            plain => self.spend(json_size(plain)).map(|()| plain.clone()),
        }
    }

    fn inline_members(&mut self, members: &Object) -> Result<Object, Phrase> {
        let mut inlined = Object::new();
        for (key, member) in members {
            match (key.as_str(), member.as_str()) {
                ("$defs" | "definitions", _) if self.path.last().is_none_or(|above| above != "properties") => {}
                ("$ref", Some(reference)) => {
                    let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
                    let target = target.ok_or_else(|| wrong_at(&self.path, phrase!("tracker-schema-reference")))?;
                    if let Value::Object(referred) = self.below(key, target)? {
                        // What stands beside a reference counts before it.
                        inlined.extend(referred.into_iter().filter(|(name, _)| !members.contains_key(name)));
                    }
                }
                ("$dynamicRef" | "$recursiveRef", _) => {
                    return Err(wrong_at(&self.path, phrase!("tracker-schema-reference")));
                }
                _ => _ = inlined.insert(key.clone(), self.below(key, member)?),
            }
        }
        Ok(inlined)
    }

    fn below(&mut self, key: &str, value: &Value) -> Result<Value, Phrase> {
        self.spend(key.len() + 1)?;
        self.path.push(key.into());
        let inlined = self.inline(value)?;
        self.path.pop();
        Ok(inlined)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Phrase> {
        let too_large = || phrase!("tracker-schema-too-large", kib = MAX_SCHEMA_BYTES >> 10);
        self.room = self.room.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn place_of(error: &ValidationError) -> Vec<String> {
    VariablePath::from_pointer(error.instance_path().as_str()).0
}

fn wrong_at(path: &[String], reason: Phrase) -> Phrase {
    let place = VariablePath([&["tracker".into()], path].concat());
    phrase!("tracker-schema-wrong", place = place.to_string(), reason = reason)
}
