//! The `import` command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::Result;
use super::files::{backup_at, files_under, name_of, print_line, read_file};
use crate::config::Config;
use crate::library::{HostLibrary, ImportOutcome, ImportedItem, Libraries, Library, UploadOptions};
use crate::store::Store;
use crate::transfer::backup::{self, Backup, BackupTotals, SkippedFile};

/// Imports backups, data folders and single files. Fails if a single file is refused; a backup only skips such files.
pub async fn run(config: &Config, paths: &[PathBuf], user: Option<&str>) -> Result<()> {
    let store = Arc::new(Store::open(&config.data_dir, config.database_url.as_ref()).await?);
    let library = Arc::new(Libraries::new(Arc::clone(&store))).host();
    let outcome = import_paths(&library, paths, user).await;
    store.sync().await?;
    outcome
}

async fn import_paths(library: &HostLibrary, paths: &[PathBuf], user: Option<&str>) -> Result<()> {
    let mut files = Vec::new();
    let mut has_backup = false;
    for path in paths {
        match backup_at(path, user).map_err(|error| format!("{}: {error}", path.display()))? {
            Some(backup) => {
                has_backup = true;
                import_backup(library, backup).await?;
            }
            None => files.extend(files_under(path)),
        }
    }
    match files.as_slice() {
        [] if has_backup => Ok(()),
        [] => Err("found no files to import".into()),
        _ => import_files(library, &files).await,
    }
}

async fn import_backup(library: &HostLibrary, backup: Backup) -> Result<()> {
    let progress = progress_bar(backup.file_count())?;
    let report = backup::import_backup(library, backup, &|| progress.inc(1)).await?;
    progress.finish_and_clear();
    for imported in report.items.iter().filter(|imported| imported.outcome != ImportOutcome::Known) {
        print_line(&describe(imported));
    }
    for name in &report.profiles {
        print_line(&format!("group {name}"));
    }
    for SkippedFile { path, reason } in &report.skipped {
        print_line(&format!("skipped {path}: {reason}"));
    }
    for note in &report.notes {
        print_line(&note.to_string());
    }
    let BackupTotals { added, revised, known, skipped, kinds } = report.totals();
    let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    print_line(&format!(
        "{added} added, {revised} updated, {known} already here, {skipped} skipped ({})",
        kinds.join(", ")
    ));
    Ok(())
}

async fn import_files(library: &Library, files: &[PathBuf]) -> Result<()> {
    let progress = progress_bar(files.len())?;
    let mut failures = 0;
    for file in files {
        let lines = match import_file(library, file).await {
            Ok(imported) => [&imported].into_iter().chain(&imported.also).map(describe).collect(),
            Err(error) => {
                failures += 1;
                vec![format!("refused: {error}")]
            }
        };
        for line in lines {
            progress.suspend(|| print_line(&format!("{}: {line}", file.display())));
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    if failures > 0 {
        return Err(format!("{failures} of {} files were refused", files.len()).into());
    }
    Ok(())
}

async fn import_file(library: &Library, path: &Path) -> Result<ImportedItem> {
    let options = UploadOptions { filename: name_of(path), ..UploadOptions::default() };
    Ok(library.add(&read_file(path)?, &options).await?)
}

fn progress_bar(files: usize) -> Result<ProgressBar> {
    Ok(ProgressBar::new(files as u64).with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}")?))
}

fn describe(ImportedItem { item, outcome, .. }: &ImportedItem) -> String {
    let verb = match outcome {
        ImportOutcome::Added => "added",
        ImportOutcome::Revised => "updated",
        ImportOutcome::Known => "already had",
    };
    let warnings = match item.summary.report.warnings.as_slice() {
        [] => String::new(),
        [only] => format!(" (warning: {only})"),
        [first, more @ ..] => format!(" (warning: {first} The console lists {} more.)", more.len()),
    };
    format!("{verb} {} {}{warnings}", item.summary.kind.as_str(), item.id)
}
