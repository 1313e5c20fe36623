//! Paths into variables, in the forms that cards and models write.

use std::fmt;

use serde_json::Value;

use crate::content::Object;

/// The keys that lead to a value, from the root.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct VariablePath(pub Vec<String>);

impl VariablePath {
    /// Reads `a.b`, `a[0]`, `a[key]`, `a["two words"]` and `a."two words"`. Empty text is the root.
    pub fn parse(text: &str) -> Self {
        let mut keys = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (key, after) = match rest.strip_prefix('[') {
                Some(inside) => {
                    let closed = quoted(inside.trim_start())
                        .and_then(|(key, after)| Some((key, after.trim_start().strip_prefix(']')?)));
                    let (key, after) = inside.split_once(']').unwrap_or((inside, ""));
                    closed.unwrap_or_else(|| (key.trim().into(), after))
                }
                None => quoted(rest).unwrap_or_else(|| {
                    let (key, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
                    (key.into(), after)
                }),
            };
            keys.push(key);
            rest = after.strip_prefix('.').unwrap_or(after);
        }
        Self(keys)
    }

    /// Reads a JSON Pointer, whose leading slash is optional.
    pub fn from_pointer(pointer: &str) -> Self {
        let keys = pointer.strip_prefix('/').unwrap_or(pointer).split_terminator('/');
        Self(keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
    }

    /// Returns the path of one of its members.
    pub fn child(&self, key: &str) -> Self {
        Self(self.0.iter().cloned().chain([key.into()]).collect())
    }

    /// Returns whether either leads through the other, or both to the same place.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours == theirs)
    }

    /// Returns the path of the parent, and the last key.
    pub fn split_last(&self) -> Option<(Self, &str)> {
        self.0.split_last().map(|(last, parents)| (Self(parents.to_vec()), last.as_str()))
    }

    /// Returns the value that the path leads to.
    pub fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(root, |value, key| child(value, key))
    }

    /// Returns the value that the path leads to among a scope's variables.
    pub fn get_in<'a>(&self, scope: &'a Object) -> Option<&'a Value> {
        let (first, rest) = self.0.split_first()?;
        rest.iter().try_fold(scope.get(first)?, |value, key| child(value, key))
    }

    /// Returns the value that the path leads to, for changing.
    pub fn get_mut<'a>(&self, root: &'a mut Value) -> Option<&'a mut Value> {
        self.0.iter().try_fold(root, |value, key| child_mut(value, key))
    }

    /// Returns the value at this path, made as null if it is missing. Fails on meeting a scalar on the way.
    pub fn make<'a>(&self, root: &'a mut Value) -> Option<&'a mut Value> {
        self.0.iter().try_fold(root, |value, key| {
            if value.is_null() {
                *value = if key == "0" || key == "-" { Vec::<Value>::new().into() } else { Object::new().into() };
            }
            match value {
                Value::Object(members) => Some(members.entry(key).or_insert(Value::Null)),
                Value::Array(items) => {
                    let index = if key == "-" { items.len() } else { key.parse().ok()? };
                    if index == items.len() {
                        items.push(Value::Null);
                    }
                    items.get_mut(index)
                }
                _ => None,
            }
        })
    }
}

impl fmt::Display for VariablePath {
    /// Writes what `parse` reads back.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, key) in self.0.iter().enumerate() {
            if key.is_empty() || key.contains(['.', '[', ']', '"', '\'', '`']) || key.trim() != key {
                write!(formatter, "[\"{}\"]", key.replace('\\', "\\\\").replace('"', "\\\""))?;
            } else {
                write!(formatter, "{}{key}", if index == 0 { "" } else { "." })?;
            }
        }
        Ok(())
    }
}

/// Returns the quoted key that `text` opens with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.chars();
    let quote = characters.next().filter(|quote| matches!(quote, '"' | '\''))?;
    let mut key = String::new();
    loop {
        match characters.next()? {
            '\\' => key.push(characters.next()?),
            closing if closing == quote => return Some((key, characters.as_str())),
            other => key.push(other),
        }
    }
}

fn child<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    }
}

pub(super) fn child_mut<'a>(value: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        other => other.get_mut(key),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_spelling_names_the_same_place() {
        for text in ["a.two words.0", "a[two words][0]", "a['two words'].0", "a.\"two words\"[ 0 ]"] {
            assert_eq!(VariablePath::parse(text), VariablePath::from_pointer("/a/two words/0"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]
        #[test]
        fn a_written_path_reads_back(keys in prop::collection::vec(r#"[a茶.\[\]"' \\]{0,3}"#, 0..4)) {
            let path = VariablePath(keys);
            prop_assert_eq!(VariablePath::parse(&path.to_string()), path);
        }
    }
}
