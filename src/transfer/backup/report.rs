//! What an import of a backup did.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::library::{ImportOutcome, ImportedItem};
use crate::words::Phrase;

/// What became of each file of a backup.
#[derive(Debug, Default)]
pub struct BackupReport {
    pub items: Vec<ImportedItem>,
    /// The profiles that its groups became.
    pub profiles: Vec<String>,
    pub skipped: Vec<SkippedFile>,
    /// What the player should know that belongs to no one file.
    pub notes: Vec<Phrase>,
}

/// A file that was not imported.
#[derive(Debug, Clone, Serialize)]
pub struct SkippedFile {
    pub path: String,
    pub reason: Phrase,
}

/// How many files had each outcome, and how many items there are of each kind.
#[derive(Debug, Default, Clone, Serialize, ToSchema)]
pub struct BackupTotals {
    pub added: usize,
    pub revised: usize,
    pub known: usize,
    pub skipped: usize,
    #[schema(value_type = BTreeMap<String, usize>)]
    pub kinds: BTreeMap<&'static str, usize>,
}

impl BackupReport {
    /// Counts what the report lists.
    pub fn totals(&self) -> BackupTotals {
        let mut totals = BackupTotals { skipped: self.skipped.len(), ..BackupTotals::default() };
        for imported in &self.items {
            match imported.outcome {
                ImportOutcome::Added => totals.added += 1,
                ImportOutcome::Revised => totals.revised += 1,
                ImportOutcome::Known => totals.known += 1,
            }
            *totals.kinds.entry(imported.item.summary.kind.as_str()).or_default() += 1;
        }
        totals
    }

    pub(super) fn skip(&mut self, path: &str, reason: Phrase) {
        self.skipped.push(SkippedFile { path: path.into(), reason });
    }
}
