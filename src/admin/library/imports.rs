//! Running the import of a backup, and telling how far it is.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::oneshot;
use tokio::task::block_in_place;
use tokio_util::task::TaskTracker;

use super::describe;
use crate::fairness::CallerId;
use crate::http::{ApiError, ApiResult};
use crate::library::{HostLibrary, LibraryError};
use crate::transfer::backup::{Backup, BackupReport, BackupTotals, SkippedFile, import_backup};

const REMEMBERED: usize = 8;

/// The latest imports, newest first.
#[derive(Default)]
pub struct Imports(Mutex<VecDeque<Arc<Mutex<ImportRun>>>>);

/// One import, as `GET /imports` gives it.
#[derive(Default, Clone, Serialize)]
pub struct ImportRun {
    id: u64,
    filename: String,
    state: ImportState,
    done: usize,
    total: usize,
    totals: Option<BackupTotals>,
    skipped: Vec<SkippedFile>,
    notes: Vec<String>,
    error: Option<String>,
}

#[derive(Default, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum ImportState {
    #[default]
    Running,
    Done,
    Failed,
}

#[derive(Serialize)]
struct ImportAnswer<'a> {
    kind: &'static str,
    items: Vec<Box<RawValue>>,
    profiles: &'a [String],
    skipped: &'a [SkippedFile],
    notes: &'a [String],
    totals: BackupTotals,
}

impl Imports {
    /// Returns the latest imports as they are now.
    pub fn list(&self) -> Vec<ImportRun> {
        self.0.lock().iter().map(|run| run.lock().clone()).collect()
    }

    /// Imports a backup and answers with its report. The import goes on if the client leaves.
    pub async fn run(&self, tasks: &TaskTracker, library: HostLibrary, backup: Backup, filename: String) -> ApiResult {
        let run = self.begin(filename, backup.file_count());
        let (sender, receiver) = oneshot::channel();
        tasks.spawn(CallerId::current().scope(async move {
            let result = import_backup(&library, backup, &|| run.lock().done += 1).await;
            run.lock().end(&result);
            _ = sender.send(result);
        }));
        let report = receiver.await.map_err(|_| ApiError::crashed())??;
        let totals = report.totals();
        let status = if totals.added > 0 { StatusCode::CREATED } else { StatusCode::OK };
        let BackupReport { items, profiles, skipped, notes } = &report;
        Ok(block_in_place(|| {
            let items = describe::compactly(items.iter().map(describe::imported));
            (status, Json(ImportAnswer { kind: "backup", items, profiles, skipped, notes, totals })).into_response()
        }))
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
                self.notes.clone_from(&report.notes);
            }
            Err(error) => {
                tracing::warn!(%error, "the import of a backup stopped");
                self.state = ImportState::Failed;
                self.error = Some(format!("{error}. What was imported stays, and importing again adds the rest"));
            }
        }
    }
}
