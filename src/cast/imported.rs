//! Giving a cast the edits that an imported chat brought. Anybody may have written those, so they get no grants.

use std::sync::Arc;

use super::{Casts, LoadedCast};
use crate::content::CastEdits;
use crate::library::Result;

impl Casts {
    /// Returns the cast with these edits for its own. Only scripts whose code is their file's keep their grants.
    pub async fn with_imported_edits(&self, cast: &LoadedCast, edits: CastEdits) -> Result<Arc<LoadedCast>> {
        let mut manifest = cast.manifest.clone();
        manifest.has_imported_edits = true;
        manifest.edits = edits;
        // A module is pinned for every script, so those that were approved for replaced ones have to go.
        manifest.modules.clear();
        self.with_approved_modules(self.save(&manifest).await?).await
    }
}

impl LoadedCast {
    /// Returns what scripts have changed in it.
    pub fn edits(&self) -> &CastEdits {
        &self.manifest.edits
    }
}
