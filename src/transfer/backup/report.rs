//! What an import of a backup did.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::library::{ImportOutcome, ImportedItem};
use crate::store::Item;
use crate::words::{Phrase, phrase};

/// What became of each file of a backup.
#[derive(Debug, Default)]
pub struct BackupReport {
    pub items: Vec<ImportedItem>,
    /// The profiles that its groups became.
    pub profiles: Vec<String>,
    pub skipped: Vec<SkippedFile>,
    /// What the player should know, with the notes on single items among it.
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

    /// Returns the item of each file that was imported.
    pub fn stored_items(&self) -> Vec<&Item> {
        self.items.iter().map(|imported| &imported.item).collect()
    }

    /// Lists an item. What its import did besides is told with the other notes, where it is not lost among thousands.
    pub(super) fn add(&mut self, imported: ImportedItem) {
        let summary = &imported.item.summary;
        let about_item =
            |note: &Phrase| phrase!("backup-note-on-item", kind = summary.kind, name = summary.name, note = note);
        self.notes.extend(imported.notes.iter().map(about_item));
        self.items.push(imported);
    }

    pub(super) fn skip(&mut self, path: &str, reason: Phrase) {
        self.skipped.push(SkippedFile { path: path.into(), reason });
    }
}
