//! The admin's decisions on what a card, preset or script may load from outside.

use std::sync::Arc;

use tokio::sync::watch;

use super::fetch::Fetcher;
use super::permissions::https_origin;
use super::{Permissions, ResourceClass, preflight};
use crate::content::{Content, Kind};
use crate::library::{LibraryError, PinnedFile, Result};
use crate::store::{CacheKind, Grant, Item, Store};
use crate::words::phrase;

/// The origin of the one grant that stands for compatibility mode.
const ANYWHERE: &str = "*";

/// The grants of every file.
pub struct Grants {
    store: Arc<Store>,
    /// It reaches private hosts if the config allows that.
    pub fetcher: Fetcher,
    /// The store's version of the grants, as far as it is known here. It signals open stages.
    pub changes: watch::Sender<i64>,
}

/// What one item has asked to load, and what the admin has decided.
pub struct GrantList {
    pub is_compatibility_mode: bool,
    /// Sorted, with those that are not approved.
    pub grants: Vec<Grant>,
}

fn checked(grant: Grant) -> Result<Grant> {
    let is_known = ResourceClass::ALL.iter().any(|class| class.as_str() == grant.class);
    match https_origin(&grant.origin).filter(|_| is_known) {
        Some(origin) => Ok(Grant { origin, ..grant }),
        None => Err(LibraryError::Invalid(phrase!("grant-invalid"))),
    }
}

impl Grants {
    /// Opens the grants in a store. Only public addresses are ever fetched from, unless private hosts are trusted.
    pub fn new(store: Arc<Store>, trusts_private_hosts: bool) -> Self {
        Self { store, fetcher: Fetcher::new(trusts_private_hosts), changes: watch::Sender::new(0) }
    }

    /// Returns all that the item was seen to want or has asked for while running.
    pub async fn of_item(&self, item: &Item, content: &Content) -> Result<GrantList> {
        let mut grants = self.store.grants(&item.definition).await?;
        let is_compatibility_mode = grants.iter().any(|grant| grant.origin == ANYWHERE && grant.approved);
        grants.retain(|grant| grant.origin != ANYWHERE);
        let mut undecided = tokio::task::block_in_place(|| preflight::wanted(content));
        for stored in &grants {
            undecided.remove(&Grant { approved: false, ..stored.clone() });
        }
        grants.extend(undecided);
        grants.sort();
        Ok(GrantList { is_compatibility_mode, grants })
    }

    /// Stores the admin's decisions about an item.
    pub async fn decide(&self, item: &Item, grants: Vec<Grant>, compatibility_mode: Option<bool>) -> Result<()> {
        let mode = compatibility_mode.map(|approved| Grant {
            script: String::new(),
            class: ANYWHERE.into(),
            origin: ANYWHERE.into(),
            approved,
        });
        let mut grants = grants.into_iter().map(checked).collect::<Result<Vec<_>>>()?;
        grants.extend(mode);
        self.store.put_grants(&item.definition, &grants).await?;
        self.catch_up().await
    }

    /// Acts on the decisions that have been stored since it last looked, here or by another replica.
    pub async fn catch_up(&self) -> Result<()> {
        let version = self.store.version_of(CacheKind::Grants).await?;
        if *self.changes.borrow() < version {
            self.fetcher.forget_failures();
            self.changes.send_modify(|known| *known = version.max(*known));
        }
        Ok(())
    }

    /// Notes that something was blocked, for the admin to decide on.
    pub async fn request(&self, file: &PinnedFile, script: &str, class: ResourceClass, origin: &str) -> Result<()> {
        let grant = checked(Grant {
            script: script.into(),
            class: class.as_str().into(),
            origin: origin.into(),
            approved: false,
        })?;
        Ok(self.store.request_grant(&file.definition, &grant).await?)
    }

    /// Returns the grants of the card, the preset and the regex packs together, since any may have made a frontend.
    pub async fn frontend_permissions(&self, files: &[PinnedFile]) -> Result<Permissions> {
        let mut all = Permissions::default();
        for file in files.iter().filter(|file| matches!(file.kind, Kind::Card | Kind::Preset | Kind::Regex)) {
            all.extend(self.permissions(file, "").await?);
        }
        Ok(all)
    }

    /// Returns what one script of a file has been granted. `script` is empty for the file's frontends.
    pub async fn permissions(&self, file: &PinnedFile, script: &str) -> Result<Permissions> {
        let mut approved = self.store.grants(&file.definition).await?;
        approved.retain(|grant| grant.approved);
        Ok(Permissions {
            is_compatibility_mode: approved.iter().any(|grant| grant.origin == ANYWHERE),
            approved: approved
                .into_iter()
                .filter(|grant| grant.script == script)
                .map(|grant| (grant.class, grant.origin))
                .collect(),
        })
    }
}
