//! What became of a backup, as the admin API gives it.

use serde::Serialize;
use utoipa::ToSchema;

use super::describe::UploadedItem;
use crate::library::Links;
use crate::transfer::backup::{BackupReport, BackupTotals, SkippedFile};
use crate::words::Language;

/// What became of each file of a backup.
#[derive(Serialize, ToSchema)]
pub struct ImportReport {
    #[schema(inline)]
    kind: ReportKind,
    items: Vec<UploadedItem>,
    /// The profiles that its groups became.
    profiles: Vec<String>,
    skipped: Vec<SkippedUpload>,
    /// What the player should know besides each item's warnings.
    notes: Vec<String>,
    totals: BackupTotals,
}

/// Tells a report from an item.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ReportKind {
    Backup,
}

/// A file that was not imported.
#[derive(Serialize, ToSchema)]
pub struct SkippedUpload {
    path: String,
    reason: String,
}

impl ImportReport {
    /// Words a report.
    pub fn of(report: &BackupReport, links: &Links, language: Language) -> Self {
        Self {
            kind: ReportKind::Backup,
            items: report.items.iter().map(|imported| UploadedItem::of(imported, links, language)).collect(),
            profiles: report.profiles.clone(),
            skipped: report.skipped.iter().map(|file| SkippedUpload::of(file, language)).collect(),
            notes: report.notes.iter().map(|note| language.say(note)).collect(),
            totals: report.totals(),
        }
    }
}

impl SkippedUpload {
    /// Words why a file was skipped.
    pub fn of(file: &SkippedFile, language: Language) -> Self {
        Self { path: file.path.clone(), reason: language.say(&file.reason) }
    }
}
