//! A profile, and how the fields that it was given lie over those that it inherits.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::patch::{Patch, is_default};
use super::{Member, Persona, Settings, SettingsPatch};

/// A list of library ids, if it is given.
pub type IdList = Option<Vec<String>>;
/// A name or an id, if it is given. It can be given as null.
type Choice = Option<Option<String>>;

/// The library items and settings behind one model name, all filled in. Its default has the built-in values.
#[derive(Debug, Default, Clone, PartialEq, Serialize, ToSchema)]
pub struct Profile {
    /// A library id. A group has `members` instead.
    #[schema(required)]
    pub card: Option<String>,
    /// Library ids, in order.
    pub books: Vec<String>,
    /// A library id.
    #[schema(required)]
    pub preset: Option<String>,
    /// Library ids of regex packs, in order. At most 16.
    pub regex: Vec<String>,
    /// Library ids, in order.
    pub scripts: Vec<String>,
    /// The library item that `persona` was read from, if it came from one.
    #[schema(required)]
    pub persona_id: Option<String>,
    #[serde(flatten)]
    #[schema(inline)]
    pub settings: Settings,
    /// Used when the model name has no `@`. Unset, it is the default one.
    #[schema(required)]
    pub upstream: Option<String>,
    /// Used when the model name has no `@`. Unset, it is the upstream's own.
    #[schema(required)]
    pub model: Option<String>,
    /// Whether it is the admin's and a player plays it, so that its ids are the admin's too.
    #[serde(skip)]
    pub is_shared: bool,
    /// Its `without`, which also keeps out a book that its card links to.
    #[serde(skip)]
    pub left_out: Vec<String>,
}

impl Profile {
    /// Returns whether several cards play here.
    pub fn is_group(&self) -> bool {
        !self.settings.members.is_empty()
    }

    /// Returns the library id of its card, or those of its members' cards.
    pub fn cards(&self) -> impl Iterator<Item = &String> {
        self.card.iter().chain(self.settings.members.iter().map(|member| &member.card))
    }
}

/// The fields that a profile or the defaults were given. This is how they are stored, and sent to the admin API.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfilePatch {
    #[serde(skip_serializing_if = "is_default")]
    pub card: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub books: IdList,
    #[serde(deserialize_with = "Patch::read_field", skip_serializing_if = "is_default")]
    pub preset: Choice,
    #[serde(skip_serializing_if = "is_default")]
    pub regex: IdList,
    #[serde(skip_serializing_if = "is_default")]
    pub scripts: IdList,
    /// Takes the key `persona`, so the settings' own is never given.
    #[serde(skip_serializing_if = "is_default")]
    pub persona: Option<PersonaChoice>,
    #[serde(flatten)]
    pub settings: SettingsPatch,
    #[serde(deserialize_with = "Patch::read_field", skip_serializing_if = "is_default")]
    pub upstream: Choice,
    #[serde(deserialize_with = "Patch::read_field", skip_serializing_if = "is_default")]
    pub model: Choice,
    /// Library ids that are not inherited.
    #[serde(skip_serializing_if = "is_default")]
    pub without: Vec<String>,
}

/// Who the player is in a profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a library id, or an object with a `name` and a `description`")]
pub enum PersonaChoice {
    /// A library id.
    Library(String),
    Written(Persona),
}

impl ProfilePatch {
    /// Returns the profile that these fields and the built-in values make. A library persona is only named in it.
    pub fn into_profile(self) -> Profile {
        let mut profile = Profile {
            card: self.card,
            books: self.books.unwrap_or_default(),
            preset: self.preset.flatten(),
            regex: self.regex.unwrap_or_default(),
            scripts: self.scripts.unwrap_or_default(),
            upstream: self.upstream.flatten(),
            model: self.model.flatten(),
            ..Profile::default()
        };
        self.settings.apply(&mut profile.settings);
        match self.persona {
            Some(PersonaChoice::Library(id)) => profile.persona_id = Some(id),
            Some(PersonaChoice::Written(persona)) => profile.settings.persona = persona,
            None => {}
        }
        profile
    }

    /// Returns the dotted names of the fields that are given.
    pub fn names(&self) -> Vec<String> {
        let mut names = [self.card.names("card"), self.persona.names("persona"), self.settings.names("")].concat();
        names.extend(self.lists().into_iter().flat_map(|(name, list)| list.names(name)));
        names.extend(self.choices().into_iter().flat_map(|(name, choice)| choice.names(name)));
        names
    }

    /// Returns these fields, and the inherited ones where these have none. Lists are joined.
    pub fn over(&self, inherited: &Self) -> Self {
        let mut resolved = inherited.clone();
        for id in &self.without {
            resolved.remove_choice_of(id);
        }
        resolved.follow(&Self::default(), self);
        for id in &self.without {
            resolved.remove_from_lists(id);
        }
        resolved.without.clear();
        resolved
    }

    /// Makes the changes that lead from `before` to `after`, and leaves alone what is the same in both.
    pub fn follow(&mut self, before: &Self, after: &Self) {
        self.card.follow(&before.card, &after.card);
        self.persona.follow(&before.persona, &after.persona);
        self.settings.follow(&before.settings, &after.settings);
        let changes = before.choices().into_iter().zip(after.choices());
        for (choice, ((_, before), (_, after))) in self.choices_mut().into_iter().zip(changes) {
            choice.follow(before, after);
        }
        let changes = before.lists().into_iter().zip(after.lists());
        for (list, ((_, before), (_, after))) in self.lists_mut().into_iter().zip(changes) {
            if let Some(own) = list {
                own.retain(|id| ids(after).contains(id) || !ids(before).contains(id));
            }
            for id in ids(after).iter().filter(|id| !ids(before).contains(id)) {
                add_id(list, id);
            }
        }
        self.without.retain(|id| after.without.contains(id) || !before.without.contains(id));
        for id in after.without.iter().filter(|id| !before.without.contains(id)) {
            if !self.without.contains(id) {
                self.without.push(id.clone());
            }
        }
    }

    /// Takes these fields as a whole profile that was read and is sent back, and keeps only what it does not inherit.
    ///
    /// A field that `is_own` accepts is kept in any case. `before` is what the profile had been given.
    pub fn drop_inherited(&mut self, inherited: &Self, before: &Self, is_own: &dyn Fn(&str) -> bool) {
        let mut left_out = Vec::new();
        let sources = inherited.lists().into_iter().zip(before.lists());
        for (list, ((name, inherited), (_, own))) in self.lists_mut().into_iter().zip(sources) {
            let Some(sent) = list else { continue };
            left_out.extend(ids(inherited).iter().filter(|id| !sent.contains(id) && !before.without.contains(id)));
            sent.retain(|id| !ids(inherited).contains(id) || ids(own).contains(id));
            if sent.is_empty() && !is_own(name) {
                *list = None;
            }
        }
        for id in left_out {
            if !self.without.contains(id) {
                self.without.push(id.clone());
            }
        }
        let remaining = Self { without: self.without.clone(), ..Self::default() }.over(inherited);
        // A copy of an inherited choice that `without` names is stale, and no new choice.
        for source in [inherited, &remaining.over(&Self::built_in())] {
            self.persona.drop_inherited("persona", &source.persona, is_own);
            self.settings.drop_inherited("", &source.settings, is_own);
            for (choice, (name, inherited)) in self.choices_mut().into_iter().zip(source.choices()) {
                choice.drop_inherited(name, inherited, is_own);
            }
        }
    }

    /// Returns whether the fields bring this library item into play.
    pub fn uses(&self, id: &str) -> bool {
        let is_listed = self.lists().iter().any(|(_, list)| ids(list).iter().any(|listed| listed == id));
        is_listed || self.needs_card(id) || self.has_member(id) || self.has_preset(id) || self.has_persona(id)
    }

    /// Returns whether nothing would be left to play without this card.
    pub fn needs_card(&self, id: &str) -> bool {
        self.card.as_deref() == Some(id) || (self.members().len() == 1 && self.has_member(id))
    }

    /// Returns the fields less every mention of a library item but as the card that they need, or `None` if unchanged.
    pub fn without_item(&self, id: &str) -> Option<Self> {
        let mut after = self.clone();
        after.remove_from_lists(id);
        after.remove_choice_of(id);
        after.without.retain(|listed| listed != id);
        if !self.needs_card(id)
            && let Some(members) = &mut after.settings.members
        {
            members.retain(|member| member.card != id);
        }
        if after == *self { None } else { Some(after) }
    }

    /// Returns the names of the upstreams that the fields send anything to.
    pub fn upstreams(&self) -> impl Iterator<Item = &str> {
        let targets = [&self.upstream, &self.settings.chores, &self.settings.memory.embeddings];
        targets.into_iter().flatten().flatten().filter_map(|target| target.split('/').next())
    }

    /// Returns the group's members, if any are given.
    pub fn members(&self) -> &[Member] {
        self.settings.members.as_deref().unwrap_or_default()
    }

    fn built_in() -> Self {
        let mut settings = SettingsPatch::of(Settings::default());
        let persona = settings.persona.take().map(PersonaChoice::Written);
        Self { persona, settings, preset: Some(None), upstream: Some(None), model: Some(None), ..Self::default() }
    }

    fn lists(&self) -> [(&'static str, &IdList); 3] {
        [("books", &self.books), ("regex", &self.regex), ("scripts", &self.scripts)]
    }

    fn lists_mut(&mut self) -> [&mut IdList; 3] {
        [&mut self.books, &mut self.regex, &mut self.scripts]
    }

    fn choices(&self) -> [(&'static str, &Choice); 3] {
        [("preset", &self.preset), ("upstream", &self.upstream), ("model", &self.model)]
    }

    fn choices_mut(&mut self) -> [&mut Choice; 3] {
        [&mut self.preset, &mut self.upstream, &mut self.model]
    }

    /// Returns whether this item is a member of the group.
    pub(super) fn has_member(&self, id: &str) -> bool {
        self.members().iter().any(|member| member.card == id)
    }

    /// Returns whether this item is the preset.
    pub(super) fn has_preset(&self, id: &str) -> bool {
        matches!(&self.preset, Some(Some(chosen)) if chosen == id)
    }

    /// Returns whether this item is the persona.
    pub(super) fn has_persona(&self, id: &str) -> bool {
        matches!(&self.persona, Some(PersonaChoice::Library(chosen)) if chosen == id)
    }

    fn remove_from_lists(&mut self, id: &str) {
        for list in self.lists_mut().into_iter().flatten() {
            list.retain(|listed| listed != id);
        }
    }

    fn remove_choice_of(&mut self, id: &str) {
        if self.has_preset(id) {
            self.preset = None;
        }
        if self.has_persona(id) {
            self.persona = None;
        }
    }
}

/// Adds an id to the end of a list, unless it is there.
pub fn add_id(list: &mut IdList, id: &str) {
    let ids = list.get_or_insert_default();
    if ids.iter().all(|listed| listed != id) {
        ids.push(id.into());
    }
}

fn ids(list: &IdList) -> &[String] {
    list.as_deref().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn patch(fields: Value) -> ProfilePatch {
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn lists_are_joined_and_sections_inherited_by_member() {
        let defaults = patch(json!({"books": ["a", "b"], "preset": "p", "world_info": {"scan_depth": 9}}));
        let own = patch(json!({"books": ["c", "a"], "without": ["b", "p"], "world_info": {"recursive": false}}));
        let Profile { books, preset, settings, .. } = own.over(&defaults).into_profile();
        assert_eq!((books, preset), (vec!["a".into(), "c".into()], None));
        assert_eq!((settings.world_info.scan_depth, settings.world_info.recursive), (9, false));
    }

    #[test]
    fn null_overrides_only_a_value_that_can_be_null() {
        let defaults = patch(json!({"chores": "a/b", "marks": false, "world_info": {"budget_tokens": 9}}));
        let own = patch(json!({"chores": null, "marks": null, "world_info": {"budget_tokens": null}}));
        let Settings { chores, marks, world_info, .. } = own.over(&defaults).into_profile().settings;
        assert_eq!((chores, marks, world_info.budget_tokens), (None, false, None));
        assert_eq!(json!(own), json!({"chores": null, "world_info": {"budget_tokens": null}}));
        assert_eq!(own.names(), ["world_info.budget_tokens", "chores"]);
    }

    #[test]
    fn following_a_backup_keeps_what_was_changed_only_here() {
        let before = patch(json!({"books": ["a", "b"], "preset": "old", "persona": "wren", "card_rules": false}));
        let after = patch(json!({"books": ["a", "c"], "preset": "new", "persona": "wren"}));
        let mut here = patch(json!({"books": ["b", "mine"], "preset": "old", "persona": "me", "card_rules": false}));
        here.follow(&before, &after);
        assert_eq!(here, patch(json!({"books": ["mine", "c"], "preset": "new", "persona": "me"})));
    }
}
