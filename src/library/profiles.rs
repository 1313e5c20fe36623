//! Reading and changing profiles.

use std::sync::Arc;

use super::{Library, LibraryError, Result};
use crate::content::Profile;

const MAX_NAME_BYTES: usize = 128;
const MAX_REGEX_PACKS: usize = 16;

impl Library {
    pub async fn profiles(&self) -> Result<Vec<(String, Profile)>> {
        Ok(self.store.profiles().await?)
    }

    pub async fn profile(&self, name: &str) -> Result<Option<Arc<Profile>>> {
        if let Some(profile) = self.profiles.get(name) {
            return Ok(Some(profile));
        }
        let _reading = self.profile_changes.lock().await;
        Ok(self
            .store
            .profile(name)
            .await?
            .map(Arc::new)
            .inspect(|profile| self.profiles.insert(name.into(), Arc::clone(profile))))
    }

    pub async fn put_profile(&self, name: &str, profile: &Profile) -> Result<()> {
        let is_unfit = |letter: char| matches!(letter, '@' | '/') || letter.is_control();
        if name.trim() != name || !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(is_unfit) {
            return Err(LibraryError::Invalid(format!(
                "a profile's name has 1 to {MAX_NAME_BYTES} bytes, no @ or /, and no space at either end"
            )));
        }
        if profile.regex.len() > MAX_REGEX_PACKS {
            return Err(LibraryError::Invalid(format!("a profile can have at most {MAX_REGEX_PACKS} regex packs")));
        }
        self.manifest_of(profile).await?;
        let _changing = self.profile_changes.lock().await;
        self.store.put_profile(name, profile).await?;
        self.profiles.invalidate(name);
        Ok(())
    }

    pub async fn delete_profile(&self, name: &str) -> Result<()> {
        let _changing = self.profile_changes.lock().await;
        let existed = self.store.delete_profile(name).await?;
        self.profiles.invalidate(name);
        existed.then_some(()).ok_or_else(|| LibraryError::NotFound { what: "profile", name: name.into() })
    }
}
