//! Pinning a profile as a cast, and loading a cast compiled.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::manifest::Manifest;
use super::{File, Library, Result};
use crate::assemble::CompiledCast;
use crate::chat::{ContentHash, State};
use crate::content::{Cast, CastEdit, ChatSetup, Kind, Layout, Owner, Profile, Settings};
use crate::reply::{Disclosure, HeldTags};
use crate::state::Game;
use crate::store::library::Blobs;
use crate::{ambient, import};

/// A pinned cast, ready to play.
pub struct LoadedCast {
    pub hash: ContentHash,
    pub compiled: CompiledCast,
    /// What of the state its replies show.
    pub disclosure: Arc<Disclosure>,
    pub(super) manifest: Manifest,
    pub(super) source_bytes: usize,
    /// Without game state, and with it.
    held_tags: [Arc<HeldTags>; 2],
}

impl LoadedCast {
    fn new(hash: ContentHash, cast: Cast, manifest: Manifest, source_bytes: usize) -> Self {
        let compiled = CompiledCast::new(cast);
        let held_tags = [false, true].map(|has_state| HeldTags::new(&compiled.game.rules, has_state).into());
        let disclosure = Disclosure::new(&compiled.game.rules).into();
        Self { hash, compiled, disclosure, manifest, source_bytes, held_tags }
    }

    /// A changed copy for one prompt. It keeps this cast's hash, so nothing that is made with it may be stored.
    pub fn variant(&self, change: impl FnOnce(&mut Cast)) -> Self {
        let mut cast = self.content().clone();
        change(&mut cast);
        Self::new(self.hash.clone(), cast, self.manifest.clone(), self.source_bytes)
    }

    /// The compiled rules, scripts and initial state.
    pub fn game(&self) -> &Game {
        &self.compiled.game
    }

    /// What the authors wrote, as it plays here.
    pub fn content(&self) -> &Cast {
        self.compiled.cast()
    }

    /// The tags that a reply is held back from, in this state.
    pub fn held_tags(&self, state: &State) -> &Arc<HeldTags> {
        &self.held_tags[usize::from(state.variables.stat_data().is_some())]
    }

    /// What its chat has of its own, which an export writes and a reload keeps.
    pub fn chat_setup(&self) -> &ChatSetup {
        &self.manifest.chat
    }

    /// The member of a group whose reply it writes.
    pub fn speaker(&self) -> Option<&Arc<str>> {
        self.game().vocabulary.members.get(self.content().troupe.speaker?)
    }

    /// The card of the member of a group that goes by this name.
    pub fn card_of(&self, name: &str) -> Option<&File> {
        self.files().get(self.content().troupe.position(name)?)
    }

    /// The file of the card that it plays. A group has none between replies.
    pub fn card_file(&self) -> Option<&File> {
        match self.speaker() {
            Some(name) => self.card_of(name),
            None => self.file_of_kind(Kind::Card).filter(|_| !self.content().is_group()),
        }
    }

    /// The library items that it was built from.
    pub fn files(&self) -> &[File] {
        &self.manifest.files
    }

    /// The first of its files that is of this kind.
    pub fn file_of_kind(&self, kind: Kind) -> Option<&File> {
        self.files().iter().find(|file| file.kind == kind)
    }

    /// The file that a script came from, and the script's id within it.
    pub fn home_of<'a>(&self, owner: Owner, script_id: &'a str) -> Option<(&File, &'a str)> {
        self.manifest.home_of(owner, script_id)
    }
}

impl Library {
    /// The files and settings of a profile as they are now.
    pub(super) async fn manifest_of(&self, profile: &Profile) -> Result<Manifest> {
        if profile.is_shared && self.player().is_some() {
            return Box::pin(self.viewed_by(None).manifest_of(profile)).await;
        }
        let mut manifest = Manifest::new(profile.settings.clone());
        self.add_members(&mut manifest, profile).await?;
        let wanted = [
            (Kind::Card, profile.card.as_slice()),
            (Kind::Book, &profile.books),
            (Kind::Preset, profile.preset.as_slice()),
            (Kind::Regex, &profile.regex),
            (Kind::Script, &profile.scripts),
        ];
        for (kind, ids) in wanted {
            for id in ids {
                manifest.add(File::from(&self.item_of_kind(id, kind).await?));
            }
        }
        Ok(manifest)
    }

    /// The profile as it is now, in a form that later changes to the library cannot touch.
    pub async fn pin(&self, profile: &Profile) -> Result<Arc<LoadedCast>> {
        self.pin_for_chat(profile, &ChatSetup::default()).await
    }

    /// The same, with the book, persona and card fields that one chat has of its own.
    ///
    /// A book or persona that the library lacks is passed over. The chat's import has said so.
    pub async fn pin_for_chat(&self, profile: &Profile, chat: &ChatSetup) -> Result<Arc<LoadedCast>> {
        let mut manifest = self.manifest_of(profile).await?;
        if let Some(book) = self.linked(Kind::Book, &chat.book).await? {
            manifest.add(File::from(&book));
        }
        if let Some(persona) = self.linked(Kind::Persona, &chat.persona).await? {
            manifest.settings.persona = self.persona(&persona.id).await?;
        }
        manifest.chat = chat.clone();
        self.add_persona_book(&mut manifest).await?;
        let cast = self.save(&manifest).await?;
        self.with_approved_modules(cast).await
    }

    /// The cast with other settings, and with the book of its new persona in place of the old one's.
    pub async fn with_settings(&self, cast: &LoadedCast, settings: Settings) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        let has_other_persona = settings.persona != manifest.settings.persona;
        manifest.settings = settings;
        if has_other_persona {
            manifest.chat.persona.clear();
            if let Some(id) = manifest.persona_book.take() {
                manifest.files.retain(|file| file.id != id);
            }
            self.add_persona_book(&mut manifest).await?;
        }
        self.save(&manifest).await
    }

    /// Returns the cast as it would be under another layout, to look at. Nothing that is made with it may be stored.
    pub async fn under_layout(&self, cast: &LoadedCast, layout: Layout) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        manifest.settings.layout = layout;
        Ok(self.compile(cast.hash.clone(), manifest, cast.content().troupe.speaker, &[]).await?.into())
    }

    pub(super) async fn add_persona_book(&self, manifest: &mut Manifest) -> Result<()> {
        if let Some(book) = self.linked(Kind::Book, &manifest.settings.persona.book).await?
            && manifest.add(File::from(&book))
        {
            manifest.persona_book = Some(book.id);
        }
        Ok(())
    }

    /// The cast after a script's changes to it. If only entries change, all that was compiled of the rest is shared.
    pub async fn edited(&self, cast: &LoadedCast, edits: Vec<CastEdit>) -> Result<Arc<LoadedCast>> {
        let can_share = !cast.content().is_group()
            && edits.iter().all(|edit| cast.manifest.can_apply_in_place(edit, cast.content()));
        let mut manifest = cast.manifest.clone();
        for edit in edits {
            manifest.edit(edit);
        }
        let hash = self.store.put_cast(&manifest, &manifest.blobs(), ambient::now_ms()).await?;
        if !can_share || self.casts.contains_key(&hash) {
            return self.cast(&hash).await;
        }
        let compiled = block_in_place(|| {
            let mut content = cast.content().clone();
            manifest.apply_edits(&mut content);
            cast.compiled.with_lore_of(cast.game().with_edited_entries(content))
        });
        let held_tags = cast.held_tags.clone();
        let disclosure = Arc::clone(&cast.disclosure);
        let edited =
            Arc::new(LoadedCast { hash, compiled, disclosure, manifest, source_bytes: cast.source_bytes, held_tags });
        self.casts.insert(edited.hash.clone(), Arc::clone(&edited));
        Ok(edited)
    }

    pub(super) async fn save(&self, manifest: &Manifest) -> Result<Arc<LoadedCast>> {
        let hash = self.store.put_cast(manifest, &manifest.blobs(), ambient::now_ms()).await?;
        self.cast(&hash).await
    }

    /// The cast that has this hash, compiled.
    pub async fn cast(&self, hash: &ContentHash) -> Result<Arc<LoadedCast>> {
        self.cached(hash, None).await
    }

    /// The same as one member of a group speaks with it. Any other name gives the cast that is for between replies.
    pub async fn cast_for(&self, hash: &ContentHash, speaker: Option<&str>) -> Result<Arc<LoadedCast>> {
        let cast = self.cast(hash).await?;
        match speaker.and_then(|name| cast.content().troupe.position(name)) {
            Some(speaker) => self.cached(hash, Some(speaker)).await,
            None => Ok(cast),
        }
    }

    async fn cached(&self, hash: &ContentHash, speaker: Option<usize>) -> Result<Arc<LoadedCast>> {
        let key = speaker.map_or_else(|| hash.clone(), |speaker| ContentHash(format!("{}/{speaker}", hash.0).into()));
        if let Some(cast) = self.casts.get(&key) {
            return Ok(cast);
        }
        // One at a time, so that a crowd arriving after a restart compiles each cast once.
        let _compiling = self.compiling.lock().await;
        if let Some(cast) = self.casts.get(&key) {
            return Ok(cast);
        }
        let cast = Arc::new(self.compile(hash.clone(), self.store.manifest(hash).await?, speaker, &[]).await?);
        self.casts.insert(key, Arc::clone(&cast));
        Ok(cast)
    }

    /// Reads a manifest's files from the store, or from among the `unsaved`, and compiles them.
    pub(super) async fn compile(
        &self,
        hash: ContentHash,
        manifest: Manifest,
        speaker: Option<usize>,
        unsaved: &Blobs<'_>,
    ) -> Result<LoadedCast> {
        let mut contents = Vec::new();
        let mut source_bytes = 16 << 10;
        for file in &manifest.files {
            let definition = match unsaved.iter().find(|(hash, _)| **hash == file.definition) {
                Some((_, bytes)) => bytes.to_vec(),
                None => self.store.blob(&file.definition).await?,
            };
            source_bytes += definition.len();
            contents.push(block_in_place(|| import::reopen(&definition, file.kind, &file.name))?);
        }
        let mut cast = manifest.build(contents, speaker);
        for (url, module) in &manifest.modules {
            let source = self.store.blob(module).await?;
            source_bytes += source.len();
            cast.modules.insert(url.clone(), String::from_utf8_lossy(&source).into());
        }
        Ok(block_in_place(|| LoadedCast::new(hash, cast, manifest, source_bytes)))
    }
}
