//! Pinning the modules that a cast's scripts import.

use std::collections::BTreeSet;
use std::sync::Arc;

use url::Url;

use super::fetch::FetchError;
use super::permissions::https_origin;
use super::{Casts, LoadedCast, ResourceClass};
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::{Owner, Script};
use crate::library::{PinnedFile, Result};
use crate::sandbox::{Import, built_in_module, find_imports};
use crate::words::{Phrase, Worded, phrase};

const MAX_MODULES_PER_SCRIPT: usize = 64;
/// A new Session takes a stored copy this young instead of fetching again.
const FRESH_MS: i64 = 24 * 60 * 60 * 1000;

/// Why a script cannot start.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum ModuleError {
    NotHttps(String),
    Computed,
    Unapproved(String),
    Unfetched { origin: String, reason: Phrase },
    TooMany,
}

impl Worded for ModuleError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::NotHttps(address) => phrase!("module-not-https", address = address),
            Self::Computed => phrase!("module-computed"),
            Self::Unapproved(origin) => phrase!("module-unapproved", origin = origin),
            Self::Unfetched { origin, reason } => phrase!("module-unfetched", origin = origin, reason = reason),
            Self::TooMany => phrase!("module-too-many", limit = MAX_MODULES_PER_SCRIPT),
        }
    }
}

/// The modules of one script, or what stands in the way.
pub type ModuleResolution = std::result::Result<Vec<(String, ContentHash)>, ModuleError>;

impl Casts {
    /// Adds the modules of every script whose imports are approved.
    pub(super) async fn with_approved_modules(&self, cast: Arc<LoadedCast>) -> Result<Arc<LoadedCast>> {
        let enabled = cast.content().scripts().filter(|(_, script)| script.enabled);
        let resolving: Vec<_> = enabled.map(|(owner, script)| self.resolve_imports(&cast, owner, script)).collect();
        let mut modules = Vec::new();
        for resolution in futures_util::future::join_all(resolving).await {
            modules.extend(resolution?.into_iter().flatten());
        }
        self.with_modules(cast, modules).await
    }

    /// Returns the cast with these modules pinned. One that it already has stays as it is.
    pub async fn with_modules(
        &self,
        cast: Arc<LoadedCast>,
        mut modules: Vec<(String, ContentHash)>,
    ) -> Result<Arc<LoadedCast>> {
        modules.retain(|(url, _)| !cast.manifest.modules.contains_key(url));
        if modules.is_empty() {
            return Ok(cast);
        }
        let mut manifest = cast.manifest.clone();
        manifest.modules.extend(modules);
        self.save(&manifest).await
    }

    /// Returns the modules that a script imports, directly or not.
    pub async fn resolve_imports(&self, cast: &LoadedCast, owner: Owner, script: &Script) -> Result<ModuleResolution> {
        let mut pending = Vec::new();
        for import in find_imports(script.source()) {
            match import {
                Import::Computed => return Ok(Err(ModuleError::Computed)),
                Import::Literal(url) => pending.push(Url::parse(&url).map_or(url, String::from)),
            }
        }
        let mut modules = Vec::new();
        let mut seen = BTreeSet::new();
        while let Some(url) = pending.pop() {
            if built_in_module(&url).is_some() || !seen.insert(url.clone()) {
                continue;
            }
            if seen.len() > MAX_MODULES_PER_SCRIPT {
                return Ok(Err(ModuleError::TooMany));
            }
            let hash = match self.module(cast, cast.home_of(owner, &script.id), &url).await? {
                Ok(hash) => hash,
                Err(error) => return Ok(Err(error)),
            };
            let source = self.store.blob(&hash).await?;
            let nested = tokio::task::block_in_place(|| find_imports(&String::from_utf8_lossy(&source)));
            let absolute = |name: String| Url::parse(&url).ok()?.join(&name).ok().map(String::from);
            pending.extend(nested.into_iter().filter_map(Import::literal).filter_map(absolute));
            modules.push((url, hash));
        }
        Ok(Ok(modules))
    }

    async fn module(
        &self,
        cast: &LoadedCast,
        home: Option<(&PinnedFile, &str)>,
        url: &str,
    ) -> Result<std::result::Result<ContentHash, ModuleError>> {
        let Some(origin) = https_origin(url) else { return Ok(Err(ModuleError::NotHttps(url.into()))) };
        let Some((file, script)) = home else { return Ok(Err(ModuleError::Unapproved(origin))) };
        let permissions = self.grants.permissions(file, script).await?;
        if !permissions.allows(ResourceClass::Script, &origin) {
            self.grants.request(file, script, ResourceClass::Script, &origin).await?;
            return Ok(Err(ModuleError::Unapproved(origin)));
        }
        if let Some(pinned) = cast.manifest.modules.get(url) {
            return Ok(Ok(pinned.clone()));
        }
        let _only_one = self.grants.fetcher.claim(url).await;
        let stored = self.store.fetched(url).await?;
        let now = ambient::now_ms();
        if let Some((hash, _)) = stored.clone().filter(|(_, fetched_ms)| now - fetched_ms < FRESH_MS) {
            return Ok(Ok(hash));
        }
        Ok(match self.grants.fetcher.fetch(url, &permissions).await {
            Ok(bytes) => Ok(self.store.put_fetched(url, &bytes, now).await?),
            Err(failure) => {
                if let FetchError::Unapproved(next) = &failure {
                    self.grants.request(file, script, ResourceClass::Script, next).await?;
                }
                stored.map(|(hash, _)| hash).ok_or(ModuleError::Unfetched { origin, reason: failure.phrase() })
            }
        })
    }
}
