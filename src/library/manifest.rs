//! The stored form of a cast: its files by hash, its settings, and what scripts have changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::chat::ContentHash;
use crate::content::{Book, Cast, Content, Edit, Entry, Kind, Owner, Rule, Script, Settings};
use crate::import::Container;
use crate::store::Item;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The card first, if there is one.
    pub files: Vec<File>,
    pub settings: Settings,
    /// Fetched modules, by URL.
    pub modules: BTreeMap<String, ContentHash>,
    edits: Edits,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub id: String,
    pub kind: Kind,
    pub name: String,
    pub container: Container,
    pub original: ContentHash,
    pub definition: ContentHash,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Edits {
    /// By book name and uid. None deletes the entry.
    entries: BTreeMap<String, BTreeMap<u64, Option<Entry>>>,
    rules: BTreeMap<Owner, Vec<Rule>>,
    scripts: BTreeMap<Owner, Vec<Script>>,
}

impl From<&Item> for File {
    fn from(Item { id, original, definition, summary }: &Item) -> Self {
        let (original, definition) = (original.clone(), definition.clone());
        Self {
            id: id.clone(),
            kind: summary.kind,
            name: summary.name.clone(),
            container: summary.container,
            original,
            definition,
        }
    }
}

impl Manifest {
    pub fn blobs(&self) -> Vec<&ContentHash> {
        self.files.iter().flat_map(|file| [&file.original, &file.definition]).chain(self.modules.values()).collect()
    }

    pub fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Book { name, put, delete } => {
                let changes = put
                    .into_iter()
                    .map(|entry| (entry.uid, Some(entry)))
                    .chain(delete.into_iter().map(|uid| (uid, None)));
                self.edits.entries.entry(name).or_default().extend(changes);
            }
            Edit::Rules { owner, rules } => drop(self.edits.rules.insert(owner, rules)),
            Edit::Scripts { owner, scripts } => drop(self.edits.scripts.insert(owner, scripts)),
        }
    }

    /// `contents` are those of `files`, in the same order.
    pub fn build(&self, contents: Vec<Content>) -> Cast {
        let mut cast = Cast { settings: self.settings.clone(), ..Cast::default() };
        cast.card.name = "Narrator".into();
        for (file, content) in self.files.iter().zip(contents) {
            match content {
                Content::Card(mut card) => {
                    cast.has_primary_book = card.book.is_some();
                    cast.books.extend(card.book.take());
                    cast.card = *card;
                }
                Content::Book(book) if !cast.has_primary_book && book.name == cast.card.linked_book => {
                    cast.has_primary_book = true;
                    cast.books.insert(0, book);
                }
                Content::Book(book) => cast.books.push(book),
                Content::Preset(preset) => (cast.preset, cast.has_preset) = (*preset, true),
                Content::Regex(rules) => cast.global_rules.extend(rules),
                Content::Script(tree) => {
                    // Two files may use one id, and each script's grants belong to its own file.
                    cast.global_scripts.extend(
                        tree.scripts
                            .into_iter()
                            .map(|script| Script { id: format!("{}/{}", file.id, script.id), ..script }),
                    );
                }
                Content::Chat(_) => {}
            }
        }
        self.edits.apply(&mut cast);
        cast
    }

    /// The file that a script came from, and the script's id within it.
    pub fn home_of<'a>(&self, owner: Owner, script_id: &'a str) -> Option<(&File, &'a str)> {
        let of_kind = |kind| self.files.iter().find(|file| file.kind == kind).map(|file| (file, script_id));
        match owner {
            Owner::Character => of_kind(Kind::Card),
            Owner::Preset => of_kind(Kind::Preset),
            Owner::Global => script_id.split_once('/').and_then(|(item, id)| {
                Some((self.files.iter().find(|file| file.id == item && file.kind == Kind::Script)?, id))
            }),
        }
    }
}

impl Edits {
    fn apply(&self, cast: &mut Cast) {
        for (name, changes) in &self.entries {
            let index = cast.books.iter().position(|book| book.name == *name).unwrap_or_else(|| {
                cast.books.push(Book { name: name.clone(), ..Book::default() });
                cast.books.len() - 1
            });
            let (entries, mut changes) = (&mut cast.books[index].entries, changes.clone());
            *entries =
                entries.drain(..).filter_map(|entry| changes.remove(&entry.uid).unwrap_or(Some(entry))).collect();
            entries.extend(changes.into_values().flatten());
        }
        let rule_lists = [&mut cast.global_rules, &mut cast.preset.rules, &mut cast.card.rules];
        self.rules.iter().for_each(|(owner, rules)| rule_lists[*owner as usize].clone_from(rules));
        let script_lists = [&mut cast.global_scripts, &mut cast.preset.scripts.scripts, &mut cast.card.scripts.scripts];
        self.scripts.iter().for_each(|(owner, scripts)| script_lists[*owner as usize].clone_from(scripts));
    }
}
