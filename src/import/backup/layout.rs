//! Finding one user's folder among the paths of an archive, and the files in it that matter.

use std::collections::{BTreeMap, BTreeSet};

use super::{composed, is_same_name};
use crate::import::{ImportError, Result, stem_of};
use crate::words::phrase;

/// The file of a user's settings.
pub const SETTINGS: &str = "settings.json";
/// The file in which an export of ours holds what this layout cannot.
pub const INDEX: &str = "agentrp.json";
/// The folder in which an export of ours has the items that SillyTavern gets in another form.
pub const OWN_FOLDER: &str = "agentrp";
const CARDS: &str = "characters/";
const DEFAULT_USER: &str = "default-user";

/// The files of one user that are imported. All others are passed over.
#[derive(Debug, Default)]
pub struct DataFolder {
    /// The folder's own name, which is empty at the root of an archive.
    pub user: String,
    /// The users whose folders lie beside it.
    pub other_users: Vec<String>,
    pub settings: TavernFile,
    pub books: Vec<TavernFile>,
    pub presets: Vec<TavernFile>,
    pub cards: Vec<TavernFile>,
    pub groups: Vec<TavernFile>,
    pub chats: Vec<ChatFile>,
    pub group_chats: Vec<TavernFile>,
    /// The [`INDEX`] and the files in the [`OWN_FOLDER`].
    pub ours: Vec<TavernFile>,
}

/// One file of a data folder.
#[derive(Debug, Default, Clone)]
pub struct TavernFile {
    /// Its place in the list of paths that the folder was found in.
    pub index: usize,
    /// From the user's folder.
    pub path: String,
}

/// A chat with one character.
#[derive(Debug)]
pub struct ChatFile {
    pub file: TavernFile,
    pub card_stem: String,
}

impl TavernFile {
    /// Returns the file's name, without its folders.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Returns the name by which other files link to it.
    pub fn stem(&self) -> &str {
        stem_of(self.name()).unwrap_or_default()
    }
}

impl DataFolder {
    /// Returns the folder of `user`, else that of the default user, else the outermost, if the paths hold any.
    ///
    /// A path has `/` between its parts, and after the last if it is a folder's.
    pub fn find(paths: &[String], user: Option<&str>) -> Result<Option<Self>> {
        let roots = roots(paths);
        let Some(outermost) = roots.first() else { return Ok(None) };
        let named = |user: &str| roots.iter().find(|root| is_same_name(name_of(root), user));
        let is_nested = |root: &str| root.starts_with(outermost) && root != *outermost;
        let root = match user {
            None => named(DEFAULT_USER).filter(|root| !is_nested(root)).unwrap_or(outermost),
            Some(user) => named(user).ok_or_else(|| no_such_user(user, &roots))?,
        };
        let is_beside = |other: &&&str| *other != root && parent_of(other) == parent_of(root);
        let mut folder = Self {
            user: name_of(root).into(),
            other_users: roots.iter().filter(is_beside).map(|other| name_of(other).into()).collect(),
            ..Self::default()
        };
        let inside = paths.iter().enumerate().filter_map(|(index, path)| Some((path.strip_prefix(root)?, index)));
        let inside: BTreeMap<_, _> = inside.collect();
        for (&written, &index) in &inside {
            // Linux can hold a file under each spelling, and then they stay two.
            let path = Some(composed(written)).filter(|path| !inside.contains_key(path.as_str()));
            folder.add(TavernFile { index, path: path.unwrap_or_else(|| written.into()) });
        }
        Ok(Some(folder))
    }

    /// Returns the files that there are to read, the settings aside.
    pub fn files(&self) -> impl Iterator<Item = &TavernFile> {
        let Self { books, presets, cards, groups, chats, group_chats, ours, .. } = self;
        [books, presets, cards, groups, group_chats, ours]
            .into_iter()
            .flatten()
            .chain(chats.iter().map(|chat| &chat.file))
    }

    /// Keeps only the files that `is_wanted` accepts.
    pub fn retain(&mut self, is_wanted: impl Fn(&TavernFile) -> bool) {
        let Self { books, presets, cards, groups, chats, group_chats, ours, .. } = self;
        for files in [books, presets, cards, groups, group_chats, ours] {
            files.retain(&is_wanted);
        }
        chats.retain(|chat| is_wanted(&chat.file));
    }

    fn add(&mut self, file: TavernFile) {
        // macOS puts such a file beside each real one.
        if file.name().starts_with("._") {
            return;
        }
        let extension = file.path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        match (file.path.split('/').collect::<Vec<_>>().as_slice(), extension.as_str()) {
            ([SETTINGS], _) => self.settings = file,
            ([INDEX] | [OWN_FOLDER, _], _) if !file.name().is_empty() => self.ours.push(file),
            (["worlds", _], "json") => self.books.push(file),
            (["OpenAI Settings", _], "json" | "settings") => self.presets.push(file),
            (["characters", _], "png" | "webp") => self.cards.push(file),
            (["groups", _], "json") => self.groups.push(file),
            (["chats", card, _], "jsonl") => self.chats.push(ChatFile { card_stem: (*card).into(), file }),
            (["group chats", _], "jsonl") => self.group_chats.push(file),
            _ => {}
        }
    }
}

/// Returns the folders that have both settings and cards, outermost first. Each is empty or ends in `/`.
fn roots(paths: &[String]) -> Vec<&str> {
    let is_folder = |root: &&str| root.is_empty() || root.ends_with('/');
    let mut with_cards: BTreeSet<&str> =
        paths.iter().flat_map(|path| path.match_indices(CARDS).map(|(at, _)| &path[..at])).collect();
    // An export may have no card, and a browser sends no empty folder.
    with_cards.extend(paths.iter().filter_map(|path| path.strip_suffix(INDEX)));
    let with_settings = paths.iter().filter_map(|path| path.strip_suffix(SETTINGS)).filter(is_folder);
    let mut roots: Vec<_> =
        with_settings.filter(|root| with_cards.contains(root) && !root.contains("__MACOSX/")).collect();
    roots.sort_by_key(|root| (root.matches('/').count(), *root));
    roots
}

fn name_of(root: &str) -> &str {
    root.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn parent_of(root: &str) -> &str {
    root.trim_end_matches('/').rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn no_such_user(user: &str, roots: &[&str]) -> ImportError {
    let names: Vec<_> = roots.iter().map(|root| name_of(root)).filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        return ImportError::Invalid(phrase!("backup-one-user"));
    }
    ImportError::Invalid(phrase!("backup-no-such-user", user = user, names = names))
}

#[test]
fn the_default_user_is_found_among_others_and_clutter() {
    let paths = [
        "ST/default/content/settings.json",
        "ST/data/ansel/settings.json",
        "ST/data/ansel/characters/",
        "ST/data/default-user/settings.json",
        "ST/data/default-user/characters/Mira.png",
        "ST/data/default-user/characters/._Mira.png",
        "ST/data/default-user/characters/Mira/joy.png",
        "ST/data/default-user/backups/old/settings.json",
        "ST/data/default-user/backups/old/characters/Mira.png",
    ]
    .map(String::from);
    let folder = DataFolder::find(&paths, None).unwrap().unwrap();
    assert_eq!(folder.other_users, ["ansel"]);
    assert_eq!(folder.cards.iter().map(|card| card.index).collect::<Vec<_>>(), [4]);
    assert_eq!(DataFolder::find(&paths, Some("ansel")).unwrap().unwrap().settings.index, 1);
    assert!(DataFolder::find(&paths, Some("wren")).unwrap_err().to_string().contains("ansel, default-user"));
    assert!(DataFolder::find(&paths[..2], None).unwrap().is_none());
}
