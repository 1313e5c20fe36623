//! Telling whose backup it is, so that one user's files never revise another's of the same path.
//!
//! A backup does not name its user. But a chat's file is named after the second in which it began, so two backups of
//! one user share many chats, and those of two users at most the few that a card names itself.

use std::collections::{BTreeMap, HashSet};

use crate::import::backup::{DataFolder, INDEX};

/// One user's backups share at least one in so many of the chats of the one that has fewer.
const CHATS_PER_SHARED_ONE: usize = 3;

/// One of the SillyTavern users whose backups a library has had, numbered from 1 in order of arrival.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TavernUser(u32);

impl TavernUser {
    pub const FIRST: Self = Self(1);

    /// Returns the user of a folder, given the sources of the chats that the library has from backups.
    ///
    /// With no chats on either side nothing tells users apart, and it is the first. So it is for an export of ours.
    pub fn of(folder: &DataFolder, chat_sources: &[String]) -> Self {
        let files = folder.chats.iter().map(|chat| &chat.file).chain(&folder.group_chats);
        let brought: HashSet<_> = files.map(|file| beginning_of(&file.path)).collect();
        if brought.is_empty() || folder.ours.iter().any(|file| file.path == INDEX) {
            return Self::FIRST;
        }
        let mut known: BTreeMap<_, HashSet<_>> = BTreeMap::new();
        for (user, path) in chat_sources.iter().map(|source| Self::split(source)) {
            if !path.starts_with(INDEX) {
                known.entry(user).or_default().insert(beginning_of(path));
            }
        }
        let matching = known.iter().filter_map(|(user, chats)| {
            let shared = chats.intersection(&brought).count();
            (shared * CHATS_PER_SHARED_ONE >= chats.len().min(brought.len())).then_some((shared, *user))
        });
        match (matching.max(), known.last_key_value()) {
            (Some((_, user)), _) => user,
            (None, Some((Self(latest), _))) => Self(latest.saturating_add(1)),
            (None, None) => Self::FIRST,
        }
    }

    /// Returns what the library knows this user's file by. It is stored, so its form never changes.
    pub fn source_of(self, path: &str) -> String {
        if self == Self::FIRST { path.into() } else { format!("#{}/{path}", self.0) }
    }

    /// Returns the user and the path that a source stands for.
    pub fn split(source: &str) -> (Self, &str) {
        let numbered = source.strip_prefix('#').and_then(|rest| rest.split_once('/'));
        numbered.and_then(|(number, path)| Some((Self(number.parse().ok()?), path))).unwrap_or((Self::FIRST, source))
    }
}

/// Returns the time in a chat's path, which outlasts a new or garbled name of its card, or else its file's name.
fn beginning_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit(" - ").next().unwrap_or(name)
}
