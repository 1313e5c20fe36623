//! A profile as the admin reads and writes it: resolved values, with the names of those that are its own.

use serde_json::{Value, json};

use super::fields::{LISTS, ProfileFields, WITHOUT};
use crate::chat::ContentHash;
use crate::content::{Object, Profile};

/// What a profile or the defaults were given, and what that resolves to.
pub struct ProfileView {
    pub given: ProfileFields,
    pub resolved: Profile,
}

impl ProfileView {
    /// The form that the admin API gives.
    pub fn to_json(&self) -> Value {
        let mut described = json!(self.resolved);
        if self.resolved.persona_id.is_some() {
            let persona = &self.resolved.persona;
            described["persona"] = json!({ "name": persona.name, "description": persona.description });
        }
        if self.resolved.is_shared {
            described["shared"] = true.into();
        }
        described["own"] = self.given.names().collect();
        described[WITHOUT] = self.given.ids(WITHOUT).into();
        described
    }

    /// A text that changes whenever [`Self::to_json`] does.
    pub fn version(&self) -> String {
        ContentHash::of(self.to_json().to_string().as_bytes()).0[..16].into()
    }
}

/// What was sent to be stored.
pub struct ProfileForm {
    fields: ProfileFields,
    own: Option<Vec<String>>,
    /// The library persona that the form's `persona` may be a copy of.
    pub persona_id: Option<String>,
}

impl ProfileForm {
    /// Checks the names and types of the fields. An error names the one that is wrong.
    pub fn read(mut body: Object) -> Result<Self, String> {
        body.shift_remove("name");
        body.shift_remove("shared");
        let own = take(&mut body, "own")?;
        let persona_id = take(&mut body, "persona_id")?;
        for name in ["persona", "group", "note", "character_note", "modules", "members"] {
            if let Some(value) = body.get_mut(name) {
                drop_nulls(value);
            }
        }
        let mut fields = ProfileFields::from_nested(body);
        // Null means the same as leaving a field out, unless the form says which fields are its own.
        let built_in = ProfileFields::of(&Profile::default());
        let may_be_null = |name: &str| own.is_some() && built_in.0.get(name).is_some_and(Value::is_null);
        fields.0.retain(|name, value| !value.is_null() || may_be_null(name));

        let spelled_out = ProfileFields::of(&fields.to_profile()?);
        for (name, value) in &mut fields.0 {
            let is_persona_id = name == "persona" && value.is_string();
            if let Some(canonical) = spelled_out.0.get(name).filter(|_| !is_persona_id) {
                value.clone_from(canonical);
            }
        }
        Ok(Self { fields, own, persona_id })
    }

    /// The names of the upstreams that the form sends anything to.
    pub fn upstreams(&self) -> impl Iterator<Item = &str> {
        let targets = ["upstream", "chores", "memory.embeddings"].into_iter();
        targets.filter_map(|name| self.fields.0.get(name)?.as_str()?.split('/').next())
    }

    /// Stores the persona as a link to `id`, if the form's own copy of it is missing or unchanged.
    pub fn link_persona(&mut self, id: &str, name: &str, description: &str) {
        let is_copy = |sent: &Value| sent["name"] == name && sent["description"] == description;
        if self.fields.0.get("persona").is_none_or(is_copy) {
            self.fields.0.insert("persona".into(), id.into());
        }
    }

    /// The fields to store, over `inherited` and in place of `before`.
    pub fn into_given(self, inherited: &ProfileFields, before: &ProfileFields) -> Result<ProfileFields, String> {
        let Some(own) = &self.own else { return Ok(self.fields) };
        let is_own = |name: &str| own.iter().any(|own| own == name || name.split('.').next() == Some(own));

        let mut given = ProfileFields::default();
        for id in self.fields.ids(WITHOUT) {
            given.add_id(WITHOUT, id);
        }
        for list in LISTS.into_iter().filter(|list| self.fields.0.contains_key(*list)) {
            let sent = self.fields.ids(list);
            let inherited_ids = inherited.ids(list);
            let is_newly_left_out = |id: &&&str| !sent.contains(id) && !before.ids(WITHOUT).contains(id);
            for id in inherited_ids.iter().filter(is_newly_left_out) {
                given.add_id(WITHOUT, id);
            }
            let is_given = |id: &&str| !inherited_ids.contains(id) || before.ids(list).contains(id);
            let ids: Vec<_> = sent.into_iter().filter(is_given).collect();
            if is_own(list) || !ids.is_empty() {
                given.0.insert(list.into(), ids.into());
            }
        }

        let profile = given.over(inherited).to_profile()?;
        let mut otherwise = ProfileFields::of(&profile);
        if let Some(id) = profile.persona_id {
            otherwise.0.insert("persona".into(), id.into());
        }
        for (name, value) in self.fields.0 {
            let is_list = name == WITHOUT || LISTS.contains(&name.as_str());
            let is_left_out = value.as_str().is_some_and(|id| given.ids(WITHOUT).contains(&id))
                && inherited.0.get(&name) == Some(&value);
            if !is_list && (is_own(&name) || (otherwise.0.get(&name) != Some(&value) && !is_left_out)) {
                given.0.insert(name, value);
            }
        }
        Ok(given)
    }
}

fn take<T: serde::de::DeserializeOwned>(body: &mut Object, name: &str) -> Result<Option<T>, String> {
    serde_json::from_value(body.shift_remove(name).unwrap_or_default()).map_err(|error| format!("{name}: {error}"))
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => members.retain(|_, member| !member.is_null()),
        Value::Array(items) => {
            for item in items {
                drop_nulls(item);
            }
        }
        _ => {}
    }
}
