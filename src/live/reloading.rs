//! Reloading the stories that an author has open, when one of their files is saved.

use super::{Branch, Engine, Result, Sessions};
use crate::ambient;
use crate::chat::SessionId;
use crate::library::HostLibrary;
use crate::store::ReloadCounts;

/// A story counts as open for this long after it was last played.
const OPEN_FOR_MS: i64 = 24 * 60 * 60 * 1000;

impl Sessions {
    /// Does what `/rp reload` does in each open story that plays an item and belongs to no player.
    pub async fn reload_stories_of(&self, item: &str, library: &HostLibrary, engine: &Engine) -> Result<ReloadCounts> {
        let profiles = library.profiles_using(&library.item(item).await?).await?;
        let mut counts = ReloadCounts::default();
        for id in self.store.sessions_of(None, ambient::now_ms() - OPEN_FOR_MS).await? {
            match self.reload_if_among(id, &profiles, library, engine).await {
                Ok(is_reloaded) => counts.reloaded += u32::from(is_reloaded),
                Err(error) => {
                    tracing::warn!(session = %id, %error, "a story could not be reloaded");
                    counts.failed += 1;
                }
            }
        }
        self.store.sync().await?;
        Ok(counts)
    }

    /// Reloads a story if it is played under one of these profiles, and returns whether it is.
    async fn reload_if_among(
        &self,
        id: SessionId,
        profiles: &[String],
        library: &HostLibrary,
        engine: &Engine,
    ) -> Result<bool> {
        let Some(session) = self.find(id).await? else { return Ok(false) };
        let name = session.settings().casts.profile.clone();
        if !profiles.contains(&name) {
            return Ok(false);
        }
        let Some(profile) = library.profile(&name).await? else { return Ok(false) };
        let lock = self.lock(id).await?;
        let mut branch = Branch::at_head(&lock.session).await?;
        branch.reload(&name, &profile, library).await?;
        branch.catch_up(engine).await?;
        branch.commit(&lock).await?;
        Ok(true)
    }
}
