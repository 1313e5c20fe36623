//! The fields that a profile or the defaults were given, and how one set of them lies over another.

use serde_json::{Value, json};

use crate::content::{Object, Profile};

/// Objects whose members are inherited one by one, under names such as `world_info.scan_depth`.
const SECTIONS: [&str; 2] = ["world_info", "memory"];
/// Lists of library ids, which are joined.
pub const LISTS: [&str; 3] = ["books", "regex", "scripts"];
/// Single library ids that `without` can keep from being inherited.
const CHOICES: [&str; 2] = ["preset", "persona"];
pub const WITHOUT: &str = "without";

/// Some of a profile's fields, by their dotted names. `persona` is an object or a library id.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct ProfileFields(pub(super) Object);

impl ProfileFields {
    /// Takes fields in the form that they are stored and sent in.
    pub fn from_nested(nested: Object) -> Self {
        let mut flat = Object::new();
        for (name, value) in nested {
            match value {
                Value::Object(members) if SECTIONS.contains(&name.as_str()) => {
                    flat.extend(members.into_iter().map(|(member, value)| (format!("{name}.{member}"), value)));
                }
                value => {
                    flat.insert(name, value);
                }
            }
        }
        Self(flat)
    }

    /// The form that fields are stored and sent in.
    pub fn to_nested(&self) -> Object {
        let mut nested = Object::new();
        for (name, value) in &self.0 {
            match name.split_once('.').filter(|(section, _)| SECTIONS.contains(section)) {
                Some((section, member)) => {
                    if let Value::Object(members) = nested.entry(section).or_insert(json!({})) {
                        members.insert(member.into(), value.clone());
                    }
                }
                None => {
                    nested.insert(name.clone(), value.clone());
                }
            }
        }
        nested
    }

    /// Every field of a profile, with its persona spelled out.
    pub fn of(profile: &Profile) -> Self {
        let Value::Object(mut nested) = json!(profile) else { return Self::default() };
        nested.shift_remove("persona_id");
        Self::from_nested(nested)
    }

    /// The profile that these fields and the built-in values make. A persona from the library is only named in it.
    pub fn to_profile(&self) -> Result<Profile, String> {
        let mut nested = self.to_nested();
        if let Some(without) = nested.shift_remove(WITHOUT) {
            serde_json::from_value::<Vec<String>>(without).map_err(|error| format!("{WITHOUT}: {error}"))?;
        }
        if let Some(id @ Value::String(_)) = nested.get("persona").cloned() {
            nested.shift_remove("persona");
            nested.insert("persona_id".into(), id);
        }
        serde_path_to_error::deserialize(Value::Object(nested)).map_err(|error| error.to_string())
    }

    /// The names of the fields that are given.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| *name != WITHOUT)
    }

    /// The library ids in one of the lists.
    pub fn ids(&self, list: &str) -> Vec<&str> {
        self.0.get(list).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// The id of the card, if one is given.
    pub fn card(&self) -> Option<&str> {
        self.0.get("card")?.as_str()
    }

    /// These fields, and the inherited ones where these have none.
    pub fn over(&self, inherited: &Self) -> Self {
        let without = self.ids(WITHOUT);
        let mut resolved = inherited.0.clone();
        for name in CHOICES {
            if resolved.get(name).and_then(Value::as_str).is_some_and(|id| without.contains(&id)) {
                resolved.shift_remove(name);
            }
        }
        resolved.extend(self.0.clone());
        resolved.shift_remove(WITHOUT);
        for list in LISTS {
            let mut joined = Vec::new();
            for id in inherited.ids(list).into_iter().chain(self.ids(list)) {
                if !joined.contains(&id) && !without.contains(&id) {
                    joined.push(id);
                }
            }
            resolved.insert(list.into(), joined.into());
        }
        Self(resolved)
    }

    /// Adds an id to the end of a list, unless it is there.
    pub fn add_id(&mut self, list: &str, id: &str) {
        let mut ids = self.ids(list);
        if !ids.contains(&id) {
            ids.push(id);
            let ids = Value::from(ids);
            self.0.insert(list.into(), ids);
        }
    }

    fn remove_id(&mut self, list: &str, id: &str) {
        if let Some(Value::Array(ids)) = self.0.get_mut(list) {
            ids.retain(|listed| listed != id);
        }
    }

    /// Whether the fields bring this library item into play.
    pub fn uses(&self, id: &str) -> bool {
        self.needs_card(id)
            || self.has_member(id)
            || self.chooses(id)
            || LISTS.iter().any(|list| self.ids(list).contains(&id))
    }

    /// Whether nothing would be left to play without this card.
    pub fn needs_card(&self, id: &str) -> bool {
        self.card() == Some(id) || (self.members().len() == 1 && self.has_member(id))
    }

    fn chooses(&self, id: &str) -> bool {
        CHOICES.iter().any(|name| self.0.get(*name).is_some_and(|chosen| chosen == id))
    }

    fn members(&self) -> &[Value] {
        self.0.get("members").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn has_member(&self, id: &str) -> bool {
        self.members().iter().any(|member| member["card"] == id)
    }

    /// The fields less every mention of a library item, except as the card that they need. None if there is none.
    pub fn without_item(&self, id: &str) -> Option<Self> {
        let mut after = self.clone();
        for list in LISTS.into_iter().chain([WITHOUT]) {
            after.remove_id(list, id);
        }
        after.0.retain(|name, value| !CHOICES.contains(&name.as_str()) || value != id);
        if !self.needs_card(id)
            && let Some(Value::Array(members)) = after.0.get_mut("members")
        {
            members.retain(|member| member["card"] != id);
        }
        if after == *self { None } else { Some(after) }
    }

    /// Makes the changes that lead from `before` to `after`, and leaves alone what is the same in both.
    pub fn follow(&mut self, before: &Self, after: &Self) {
        for list in LISTS {
            let old_ids = before.ids(list);
            let new_ids = after.ids(list);
            for id in old_ids.iter().filter(|id| !new_ids.contains(id)) {
                self.remove_id(list, id);
            }
            for id in new_ids.iter().filter(|id| !old_ids.contains(id)) {
                self.add_id(list, id);
            }
        }
        let has_changed = |name: &&str| !LISTS.contains(name) && before.0.get(*name) != after.0.get(*name);
        for name in before.names().chain(after.names()).filter(has_changed) {
            match after.0.get(name) {
                Some(value) => self.0.insert(name.into(), value.clone()),
                None => self.0.shift_remove(name),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(nested: Value) -> ProfileFields {
        ProfileFields::from_nested(nested.as_object().unwrap().clone())
    }

    #[test]
    fn lists_are_joined_and_sections_inherited_by_member() {
        let defaults = fields(json!({"books": ["a", "b"], "preset": "p", "world_info": {"scan_depth": 9}}));
        let own = fields(json!({"books": ["c", "a"], "without": ["b", "p"], "world_info": {"recursive": false}}));
        let profile = own.over(&defaults).to_profile().unwrap();
        assert_eq!(profile.books, ["a", "c"]);
        assert_eq!(profile.preset, None);
        assert_eq!((profile.world_info.scan_depth, profile.world_info.recursive), (9, false));
    }

    #[test]
    fn following_a_backup_keeps_what_was_changed_only_here() {
        let before = fields(json!({"books": ["a", "b"], "preset": "old", "persona": "wren", "card_rules": false}));
        let after = fields(json!({"books": ["a", "c"], "preset": "new", "persona": "wren"}));
        let mut here = fields(json!({"books": ["b", "mine"], "preset": "old", "persona": "me", "card_rules": false}));
        here.follow(&before, &after);
        assert_eq!(here, fields(json!({"books": ["mine", "c"], "preset": "new", "persona": "me"})));
    }
}
