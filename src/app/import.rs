//! The `import` command.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::Result;
use super::data::Data;
use super::files::{backup_at, files_under, name_of, print_line, read_file};
use crate::library::{ImportOutcome, ImportedItem, Links, UploadMode, UploadOptions};
use crate::transfer::backup::{self, Backup, BackupTotals, SkippedFile};
use crate::transfer::download::Download;

/// What becomes of the item that has a file's kind and name.
#[derive(Clone, Copy)]
pub enum Existing {
    Keep,
    Replace,
}

/// Imports backups, data folders, files and addresses. Fails if a single file is refused; a backup only skips those.
pub async fn run(data: &Data, paths: &[PathBuf], user: Option<&str>, existing: Existing) -> Result<()> {
    let outcome = import_paths(data, paths, user, existing).await;
    data.store.sync().await?;
    outcome
}

/// Returns what was typed for a path, if it is a web address.
pub fn address_in(path: &Path) -> Option<&str> {
    let is_address =
        |text: &&str| text.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic));
    path.to_str().filter(is_address)
}

async fn import_paths(data: &Data, paths: &[PathBuf], user: Option<&str>, existing: Existing) -> Result<()> {
    let mut files = Vec::new();
    let mut has_backup = false;
    for path in paths {
        if address_in(path).is_some() {
            files.push(path.clone());
            continue;
        }
        match backup_at(path, user).map_err(|error| format!("{}: {error}", path.display()))? {
            Some(backup) => {
                has_backup = true;
                import_backup(data, backup).await?;
            }
            None => files.extend(files_under(path)),
        }
    }
    match files.as_slice() {
        [] if has_backup => Ok(()),
        [] => Err("found no files to import".into()),
        _ => import_files(data, &files, existing).await,
    }
}

async fn import_backup(data: &Data, backup: Backup) -> Result<()> {
    let library = &data.libraries.host();
    let upstreams = data.upstream_names().await?;
    let progress = progress_bar(backup.file_count())?;
    let report = backup::import_backup(library, backup, &upstreams, &|| progress.inc(1)).await?;
    progress.finish_and_clear();
    let links = library.links_of(&report.stored_items()).await?;
    for imported in report.items.iter().filter(|imported| imported.outcome != ImportOutcome::Known) {
        print_line(&describe(imported, &links));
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

async fn import_files(data: &Data, files: &[PathBuf], existing: Existing) -> Result<()> {
    let library = data.libraries.host();
    let progress = progress_bar(files.len())?;
    let mut failures = 0;
    let mut linking = Vec::new();
    let mut claimed = Arc::new(HashSet::new());
    for file in files {
        let mode = match existing {
            Existing::Keep => UploadMode::AddUnlessKnown,
            Existing::Replace => UploadMode::Replace { apart_from: Arc::clone(&claimed) },
        };
        let result = import_file(data, file, mode).await;
        Arc::make_mut(&mut claimed).extend(result.iter().map(|imported| imported.item.id.clone()));
        match result {
            // What it names may be among the files that are still to come.
            Ok(imported) if imported.items().iter().any(|item| item.summary.links != Default::default()) => {
                linking.push((file, imported));
            }
            Ok(imported) => progress.suspend(|| print_result(file, &imported, &Links::default())),
            Err(error) => {
                failures += 1;
                progress.suspend(|| print_line(&format!("{}: refused: {error}", file.display())));
            }
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    for (file, imported) in &linking {
        print_result(file, imported, &library.links_of(&imported.items()).await?);
    }
    if failures > 0 {
        return Err(format!("{failures} of {} files were refused", files.len()).into());
    }
    Ok(())
}

/// Imports one file, from the disk or from its address.
pub async fn import_file(data: &Data, path: &Path, mode: UploadMode) -> Result<ImportedItem> {
    let (filename, bytes) = match address_in(path) {
        Some(address) => {
            let mut download = Download::begin(&data.grants.fetcher, address).await?;
            let mut bytes = Vec::new();
            while let Some(chunk) = download.next().await? {
                bytes.extend(chunk);
            }
            (download.filename, bytes)
        }
        None => (name_of(path), read_file(path)?),
    };
    Ok(data.libraries.host().add(&bytes, &UploadOptions { filename, mode, ..UploadOptions::default() }).await?)
}

fn progress_bar(files: usize) -> Result<ProgressBar> {
    Ok(ProgressBar::new(files as u64).with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}")?))
}

fn print_result(file: &Path, imported: &ImportedItem, links: &Links) {
    for imported in [imported].into_iter().chain(&imported.also) {
        print_line(&format!("{}: {}", file.display(), describe(imported, links)));
        for note in &imported.notes {
            print_line(&format!("  {note}"));
        }
    }
}

/// Returns what became of a file, in a few words.
pub fn outcome_of(ImportedItem { item, outcome, .. }: &ImportedItem) -> String {
    let verb = match outcome {
        ImportOutcome::Added => "added",
        ImportOutcome::Revised => "updated",
        ImportOutcome::Known => "already had",
    };
    format!("{verb} {} {}", item.summary.kind.as_str(), item.id)
}

fn describe(imported: &ImportedItem, links: &Links) -> String {
    let warnings = match links.report_of(&imported.item).warnings.as_slice() {
        [] => String::new(),
        [only] => format!(" (warning: {only})"),
        [first, more @ ..] => format!(" (warning: {first} The console lists {} more.)", more.len()),
    };
    outcome_of(imported) + &warnings
}
