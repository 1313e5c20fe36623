//! The stored form of a cast: its files by hash, its settings, and what scripts have changed.
//!
//! The serialised names are part of the data's format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};

use super::roster::{self, MemberCard};
use crate::chat::ContentHash;
use crate::content::{
    Book, BookSettings, Card, Cast, CastEdit, CastEdits, ChatSetup, Content, Entry, Kind, LanguageChoice, Owner,
    Persona, Script, Settings, Tracker,
};
use crate::library::PinnedFile;

/// What `{{char}}` prints if neither a card nor the client gives a name.
const NAMELESS_CHARACTER: &str = "Narrator";

/// All that a cast is built from.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The card first, or the members' cards in list order.
    #[serde(rename = "files")]
    pub files: Vec<PinnedFile>,
    #[serde(rename = "settings", serialize_with = "write_settings")]
    pub settings: Settings,
    #[serde(rename = "chat")]
    pub chat: ChatSetup,
    /// The id of the book among `files` that is there only for the persona.
    #[serde(rename = "persona_book")]
    pub persona_book: Option<String>,
    /// Fetched modules, by URL.
    #[serde(rename = "modules")]
    pub modules: BTreeMap<String, ContentHash>,
    #[serde(rename = "edits")]
    pub(super) edits: CastEdits,
    /// Whether the edits began with an imported chat's.
    #[serde(rename = "has_imported_edits", skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_imported_edits: bool,
}

/// Leaves out the newer settings at their built-in values, so that a cast which format 2 stored keeps its hash.
fn write_settings<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
    let is_built_in = |name: &str| match name {
        "language" => settings.language == LanguageChoice::Auto,
        "tracker" => settings.tracker == Tracker::Off,
        "choices" => settings.choices == 0,
        _ => false,
    };
    let mut stored = serde_json::json!(settings);
    if let Some(members) = stored.as_object_mut() {
        members.retain(|name, _| !is_built_in(name));
    }
    stored.serialize(serializer)
}

impl Manifest {
    /// Returns a manifest of these files.
    pub fn new(settings: Settings, files: Vec<PinnedFile>) -> Self {
        Self { settings, files, ..Self::default() }
    }

    /// Adds a file unless it is there, and returns whether it was added.
    pub fn add(&mut self, file: PinnedFile) -> bool {
        let is_new = self.files.iter().all(|own| own.id != file.id);
        if is_new {
            self.files.push(file);
        }
        is_new
    }

    /// Adds the book of its persona, unless that plays anyway.
    pub fn add_persona_book(&mut self, book: PinnedFile) {
        let id = book.id.clone();
        if self.add(book) {
            self.persona_book = Some(id);
        }
    }

    /// Returns its file of a library item.
    pub fn file(&self, id: &str) -> Option<&PinnedFile> {
        self.files.iter().find(|file| file.id == id)
    }

    /// Returns whether the two differ in no more than their persona, switches, mutes, tracker and scripts' edits.
    pub fn has_basis_of(&self, other: &Self) -> bool {
        let basis = |manifest: &Self| {
            let mut settings = manifest.settings.clone();
            settings.persona = Persona::default();
            settings.modules.clear();
            settings.tracker = Tracker::Off;
            settings.choices = 0;
            for member in &mut settings.members {
                member.muted = false;
            }
            let files = manifest.files.iter().filter(|file| Some(&file.id) != manifest.persona_book.as_ref());
            (settings, files.cloned().collect::<Vec<_>>())
        };
        basis(self) == basis(other)
    }

    /// Returns it as it was before any script changed it.
    pub fn without_edits(&self) -> Self {
        Self { edits: CastEdits::default(), ..self.clone() }
    }

    /// Takes on the scripts' changes to `old`. Lists that replace the rules or scripts of other files stay behind.
    pub fn take_edits_of(&mut self, old: &Self) {
        let CastEdits { entries, mut rules, mut scripts } = old.edits.clone();
        for (name, changes) in entries {
            self.edits.entries.entry(name).or_default().extend(changes);
        }
        let has_same = |kind| {
            let ids = |manifest: &Self| {
                manifest.files.iter().filter(|file| file.kind == kind).map(|file| file.id.clone()).collect::<Vec<_>>()
            };
            ids(self) == ids(old)
        };
        let applies = |owner: &Owner, global| match owner {
            Owner::Character => true,
            Owner::Preset => has_same(Kind::Preset),
            Owner::Global => has_same(global),
        };
        rules.retain(|owner, _| applies(owner, Kind::Regex));
        scripts.retain(|owner, _| applies(owner, Kind::Script));
        self.edits.rules.extend(rules);
        self.edits.scripts.extend(scripts);
    }

    /// Returns the stored bytes that the cast needs.
    pub fn blobs(&self) -> Vec<&ContentHash> {
        let of_files =
            self.files.iter().flat_map(|file| [&file.artwork, &file.definition].into_iter().chain(&file.portrait));
        of_files.chain(self.modules.values()).collect()
    }

    /// Returns whether the edit only touches entries, and leaves them in the order of a cast built anew.
    pub fn can_apply_in_place(&self, edit: &CastEdit, cast: &Cast) -> bool {
        let CastEdit::Book { name, put, .. } = edit else { return false };
        let Some(book) = cast.books.iter().find(|book| book.name == *name) else { return false };
        let uids: BTreeSet<u64> = book.entries.iter().map(|entry| entry.uid).collect();
        let was_deleted = |uid| self.edits.entries.get(name).is_some_and(|changes| changes.contains_key(uid));
        put.iter().all(|Entry { uid, .. }| uids.contains(uid) || (Some(uid) > uids.last() && !was_deleted(uid)))
    }

    /// Returns the owner and id of each script whose code the edits have written, given the cast as its files have it.
    pub fn rewritten_scripts(&self, authored: &Cast) -> BTreeSet<(Owner, String)> {
        let originals: BTreeSet<_> =
            authored.scripts().map(|(owner, script)| (owner, &script.id, &script.content)).collect();
        let mut rewritten = BTreeSet::new();
        for (&owner, scripts) in &self.edits.scripts {
            let changed = scripts.iter().filter(|script| !originals.contains(&(owner, &script.id, &script.content)));
            rewritten.extend(changed.map(|script| (owner, script.id.clone())));
        }
        rewritten
    }

    /// Returns the cast, less its modules and its scripts' edits. `contents` go with `files`, and `speaker` is a member's place.
    pub fn build(&self, contents: Vec<Content>, speaker: Option<usize>) -> Cast {
        let mut cast = Cast { settings: self.settings.clone(), ..Cast::default() };
        let mut cards = Vec::new();
        let mut standalone = Vec::new();
        for (file, content) in self.files.iter().zip(contents) {
            match content {
                Content::Card(card) => {
                    cards.push(MemberCard { id: &file.id, card: self.card_as_played(*card, file), book: None })
                }
                Content::Book(book) => standalone.push((file, book)),
                Content::Preset(preset) => {
                    cast.preset = *preset;
                    cast.has_preset = true;
                }
                Content::Regex(rules) => cast.global_rules.extend(rules),
                Content::Script(tree) => {
                    // Two files may use one id, and each script's grants belong to its own file.
                    let qualified = |script: Script| Script { id: format!("{}/{}", file.id, script.id), ..script };
                    cast.global_scripts.extend(tree.scripts.into_iter().map(qualified));
                }
                Content::Persona(_) | Content::Chat(_) => {}
            }
        }
        self.place_books(&mut cast, &mut cards, standalone);
        for module in &mut cast.preset.modules {
            module.enabled = self.settings.modules.get(&module.id).copied().unwrap_or(module.enabled);
        }
        if !self.settings.members.is_empty() {
            roster::form(&mut cast, &cards, speaker);
        } else if let Some(only) = cards.pop() {
            cast.card = only.card;
        } else {
            self.play_client_character(&mut cast);
        }
        self.override_for_chat(&mut cast.card);
        cast
    }

    /// Gives a cast with no card the client's names. The client describes its own persona, so ours goes.
    fn play_client_character(&self, cast: &mut Cast) {
        let names = &self.chat.client_names;
        cast.card.name = if names.character.is_empty() { NAMELESS_CHARACTER } else { &names.character }.into();
        if !names.user.is_empty() && names.user != cast.settings.persona.name {
            cast.settings.persona = Persona { name: names.user.clone(), ..Persona::default() };
        }
        cast.client_character = Some(names.clone());
    }

    fn card_as_played(&self, mut card: Card, file: &PinnedFile) -> Card {
        if let Some(tag_ids) = &file.tag_ids {
            card.file_stem = Some(file.link_name.clone());
            card.tag_ids.clone_from(tag_ids);
        }
        if !self.settings.card_book {
            card.book = None;
        }
        for rule in &mut card.rules {
            rule.enabled &= self.settings.card_rules;
        }
        for script in &mut card.scripts.scripts {
            script.enabled &= self.settings.card_scripts;
        }
        card
    }

    /// Puts each card's own book first: the file that the card links to, else the copy inside it.
    fn place_books(&self, cast: &mut Cast, cards: &mut [MemberCard], mut standalone: Vec<(&PinnedFile, Book)>) {
        let coverage = cast.settings.world_info.book_settings;
        for (file, book) in &mut standalone {
            book.name.clone_from(&file.name);
            if coverage != BookSettings::All {
                book.clear_settings();
            }
        }
        let mut linked_files = Vec::new();
        for MemberCard { card, book: place, .. } in cards {
            let mut own = card.book.take();
            if let Some(book) = own.as_mut().filter(|_| coverage == BookSettings::None) {
                book.clear_settings();
            }
            let wanted = &card.linked_book;
            let by_link_name = standalone.iter().position(|(file, _)| file.link_name == *wanted);
            let linked = by_link_name.or_else(|| standalone.iter().position(|(file, _)| file.name == *wanted));
            if let Some(index) = linked.filter(|_| !wanted.is_empty()) {
                linked_files.push(index);
                own = Some(Book { name: wanted.clone(), ..standalone[index].1.clone() });
            }
            *place = own.is_some().then_some(cast.books.len());
            cast.books.extend(own);
        }
        cast.has_primary_book = !cast.books.is_empty() && self.settings.members.is_empty();
        let shared = standalone.into_iter().enumerate().filter(|(index, _)| !linked_files.contains(index));
        cast.books.extend(shared.map(|(_, (_, book))| book));
    }

    fn override_for_chat(&self, card: &mut Card) {
        let overrides = [
            (&mut card.scenario, &self.chat.scenario),
            (&mut card.examples, &self.chat.examples),
            (&mut card.system_prompt, &self.chat.system_prompt),
        ];
        for (field, text) in overrides {
            if !text.is_empty() {
                field.clone_from(text);
            }
        }
    }

    /// Returns the file that a script's id belongs to, and that id within it.
    pub fn home_of<'a>(&self, owner: Owner, script_id: &'a str) -> Option<(&PinnedFile, &'a str)> {
        let of_kind = |kind| self.files.iter().find(|file| file.kind == kind).map(|file| (file, script_id));
        let qualified = |kind| {
            let (item, id) = script_id.split_once('/')?;
            Some((self.files.iter().find(|file| file.id == item && file.kind == kind)?, id))
        };
        match owner {
            Owner::Character if self.settings.members.is_empty() => of_kind(Kind::Card),
            Owner::Character => qualified(Kind::Card),
            Owner::Preset => of_kind(Kind::Preset),
            Owner::Global => qualified(Kind::Script),
        }
    }
}

#[test]
fn a_newer_setting_is_stored_only_if_it_was_chosen() {
    let mut manifest = Manifest::default();
    let stored = serde_json::to_string(&manifest).unwrap();
    assert!(["language", "tracker", "choices"].iter().all(|name| !stored.contains(name)));
    manifest.settings.tracker = Tracker::Scene;
    manifest.settings.choices = 3;
    manifest.settings.language = LanguageChoice::Chinese;
    let stored: Manifest = serde_json::from_str(&serde_json::to_string(&manifest).unwrap()).unwrap();
    assert_eq!(stored.settings, manifest.settings);
}
