//! A cast that is compiled and ready to play.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::manifest::Manifest;
use crate::assemble::CompiledCast;
use crate::chat::{ContentHash, State};
use crate::content::{Cast, ChatSetup, Kind, Owner};
use crate::library::PinnedFile;
use crate::reply::{Disclosure, GamePanel, HeldTags};
use crate::state::Game;
use crate::words::Language;

/// A pinned cast, ready to play.
pub struct LoadedCast {
    pub hash: ContentHash,
    pub compiled: CompiledCast,
    /// What of the state its replies show.
    pub disclosure: Arc<Disclosure>,
    pub(super) manifest: Manifest,
    /// The owner and id of each script whose code is not its file's, but another script's or an imported chat's.
    rewritten_scripts: BTreeSet<(Owner, String)>,
    pub(super) source_bytes: usize,
    /// Without game state, and with it.
    held_tags: [Arc<HeldTags>; 2],
}

impl LoadedCast {
    pub(super) fn new(
        hash: ContentHash,
        cast: Cast,
        manifest: Manifest,
        rewritten_scripts: BTreeSet<(Owner, String)>,
        source_bytes: usize,
    ) -> Self {
        let compiled = CompiledCast::new(cast);
        let held_tags = [false, true].map(|has_state| HeldTags::new(&compiled.game.rules, has_state).into());
        // No author's panel knows the values of a sheet.
        let has_sheet = compiled.game.tracking.sheet().is_some();
        let disclosure = if has_sheet { Arc::default() } else { Disclosure::new(&compiled.game.rules).into() };
        Self { hash, compiled, disclosure, manifest, rewritten_scripts, source_bytes, held_tags }
    }

    /// Returns the cast of a manifest that differs only in its lore entries. It shares all else that was compiled.
    pub(super) fn with_edited_entries(&self, hash: ContentHash, manifest: Manifest) -> Self {
        let mut content = self.content().clone();
        manifest.edits.apply(&mut content);
        Self {
            hash,
            compiled: self.compiled.with_lore_of(self.game().with_edited_entries(content)),
            disclosure: Arc::clone(&self.disclosure),
            manifest,
            rewritten_scripts: self.rewritten_scripts.clone(),
            source_bytes: self.source_bytes,
            held_tags: self.held_tags.clone(),
        }
    }

    /// Returns a changed copy for one prompt. It keeps this cast's hash, so nothing that is made with it may be stored.
    pub fn variant(&self, change: impl FnOnce(&mut Cast)) -> Self {
        let mut cast = self.content().clone();
        change(&mut cast);
        Self::new(self.hash.clone(), cast, self.manifest.clone(), self.rewritten_scripts.clone(), self.source_bytes)
    }

    /// Returns whether the two differ in no more than their persona, switches, mutes, tracker and scripts' edits.
    pub fn has_basis_of(&self, other: &Self) -> bool {
        self.manifest.has_basis_of(&other.manifest)
    }

    /// Returns the compiled rules, scripts and initial state.
    pub fn game(&self) -> &Game {
        &self.compiled.game
    }

    /// Returns what the authors wrote, as it plays here.
    pub fn content(&self) -> &Cast {
        self.compiled.cast()
    }

    /// Returns the tags that a reply is held back from, in this state.
    pub fn held_tags(&self, state: &State) -> &Arc<HeldTags> {
        &self.held_tags[usize::from(self.game().has_own_state(state))]
    }

    /// Returns our own panel for a tracked story that went from `before` to `after`, unless the card draws its own.
    pub fn game_panel(&self, before: &State, after: &State, language: Language) -> Option<GamePanel> {
        if !self.game().is_tracked(after) || self.disclosure.has_panel() {
            return None;
        }
        let after = after.variables.stat_data()?;
        let before = before.variables.stat_data().unwrap_or(after);
        GamePanel::new(self.game(), &self.disclosure.shown(before), &self.disclosure.shown(after), language)
    }

    /// Returns what its chat has of its own, which an export writes and a reload keeps.
    pub fn chat_setup(&self) -> &ChatSetup {
        &self.manifest.chat
    }

    /// Returns the member of a group whose reply it writes.
    pub fn speaker(&self) -> Option<&Arc<str>> {
        self.game().vocabulary.members.get(self.content().roster.speaker?)
    }

    /// Returns the card of the member of a group that goes by this name.
    pub fn card_of(&self, name: &str) -> Option<&PinnedFile> {
        self.files().get(self.content().roster.position(name)?)
    }

    /// Returns the file of the card that it plays. A group has none between replies.
    pub fn card_file(&self) -> Option<&PinnedFile> {
        match self.speaker() {
            Some(name) => self.card_of(name),
            None => self.file_of_kind(Kind::Card).filter(|_| !self.content().is_group()),
        }
    }

    /// Returns the library items that it was built from.
    pub fn files(&self) -> &[PinnedFile] {
        &self.manifest.files
    }

    /// Returns the first of its files that is of this kind.
    pub fn file_of_kind(&self, kind: Kind) -> Option<&PinnedFile> {
        self.files().iter().find(|file| file.kind == kind)
    }

    /// Returns the file that a script came from, and the script's id within it.
    ///
    /// A script whose code has been rewritten has none, and so has no grants.
    pub fn home_of<'a>(&self, owner: Owner, script_id: &'a str) -> Option<(&PinnedFile, &'a str)> {
        if self.is_rewritten(owner, script_id) {
            return None;
        }
        self.manifest.home_of(owner, script_id)
    }

    /// Returns whether it runs code that none of its files has.
    pub fn has_rewritten_scripts(&self) -> bool {
        self.content().scripts().any(|(owner, script)| script.enabled && self.is_rewritten(owner, &script.id))
    }

    fn is_rewritten(&self, owner: Owner, script_id: &str) -> bool {
        self.rewritten_scripts.contains(&(owner, script_id.into()))
    }
}
