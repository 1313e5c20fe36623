//! Running the import of a backup, and telling how far it is.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::oneshot;
use utoipa::ToSchema;

use super::backup_report::SkippedUpload;
use crate::fairness::CallerId;
use crate::http::{ApiError, ApiResult, App};
use crate::library::{HostLibrary, LibraryError};
use crate::transfer::backup::{Backup, BackupReport, BackupTotals, SkippedFile, import_backup};
use crate::words::{Language, Phrase, Worded, phrase};

const REMEMBERED: usize = 8;

/// The latest imports, newest first.
#[derive(Default)]
pub struct Imports(Mutex<VecDeque<Arc<Mutex<ImportRun>>>>);

/// One import, in no language yet.
#[derive(Default)]
struct ImportRun {
    id: u64,
    filename: String,
    state: ImportState,
    done: usize,
    total: usize,
    totals: Option<BackupTotals>,
    skipped: Vec<SkippedFile>,
    notes: Vec<Phrase>,
    error: Option<Phrase>,
}

/// How far the import of a backup is.
#[derive(Serialize, ToSchema)]
pub struct ImportProgress {
    id: u64,
    /// Empty for a data folder.
    filename: String,
    state: ImportState,
    /// How many of its files have been read.
    done: usize,
    total: usize,
    /// Null until it is done.
    #[schema(required)]
    totals: Option<BackupTotals>,
    skipped: Vec<SkippedUpload>,
    notes: Vec<String>,
    /// Why it failed.
    #[schema(required)]
    error: Option<String>,
}

#[derive(Default, Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ImportState {
    #[default]
    Running,
    Done,
    Failed,
}

impl Imports {
    /// Returns the latest imports as they are now.
    pub fn list(&self, language: Language) -> Vec<ImportProgress> {
        self.0.lock().iter().map(|run| run.lock().progress(language)).collect()
    }

    /// Imports a backup and returns its report. The import goes on if the client leaves.
    pub async fn run(
        &self,
        app: &App,
        library: HostLibrary,
        backup: Backup,
        filename: String,
    ) -> ApiResult<BackupReport> {
        let run = self.begin(filename, backup.file_count());
        let (sender, receiver) = oneshot::channel();
        let upstreams: Vec<_> = app.upstreams.configs().map(|upstream| upstream.name.to_string()).collect();
        app.tasks.spawn(CallerId::current().scope(async move {
            let result = import_backup(&library, backup, &upstreams, &|| run.lock().done += 1).await;
            run.lock().end(&result);
            _ = sender.send(result);
        }));
        Ok(receiver.await.map_err(|_| ApiError::crashed())??)
    }

    fn begin(&self, filename: String, total: usize) -> Arc<Mutex<ImportRun>> {
        let mut runs = self.0.lock();
        let id = runs.front().map_or(0, |newest| newest.lock().id) + 1;
        let run = Arc::new(Mutex::new(ImportRun { id, filename, total, ..ImportRun::default() }));
        runs.push_front(Arc::clone(&run));
        runs.truncate(REMEMBERED);
        run
    }
}

impl ImportRun {
    fn end(&mut self, result: &Result<BackupReport, LibraryError>) {
        match result {
            Ok(report) => {
                let totals = report.totals();
                tracing::info!(totals.added, totals.revised, totals.known, totals.skipped, "imported a backup");
                self.state = ImportState::Done;
                self.totals = Some(totals);
                self.skipped.clone_from(&report.skipped);
                self.notes = report.notes.iter().map(Worded::phrase).collect();
            }
            Err(error) => {
                tracing::warn!(%error, "the import of a backup stopped");
                self.state = ImportState::Failed;
                self.error = Some(phrase!("library-api-import-stopped", cause = error));
            }
        }
    }

    fn progress(&self, language: Language) -> ImportProgress {
        ImportProgress {
            id: self.id,
            filename: self.filename.clone(),
            state: self.state,
            done: self.done,
            total: self.total,
            totals: self.totals.clone(),
            skipped: self.skipped.iter().map(|file| SkippedUpload::of(file, language)).collect(),
            notes: self.notes.iter().map(|note| language.say(note)).collect(),
            error: self.error.as_ref().map(|error| language.say(error)),
        }
    }
}
