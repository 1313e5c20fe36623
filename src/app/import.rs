//! The `import` command.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::Result;
use super::files::{backup_at, files_under, name_of, print_line, read_file};
use crate::config::Config;
use crate::library::{Arrival, Backup, Library, MovingTotals, Outcome, Skipped, UploadOptions};
use crate::store::Store;

/// Imports backups, data folders and single files. Fails if a single file is refused; a backup only skips such files.
pub async fn run(config: &Config, paths: &[PathBuf], user: Option<&str>) -> Result<()> {
    let store = Store::open(&config.data_dir, config.database_url.as_ref()).await?;
    let library = Library::new(store.into(), false);
    let mut files = Vec::new();
    let mut has_backup = false;
    for path in paths {
        match backup_at(path, user).map_err(|error| format!("{}: {error}", path.display()))? {
            Some(backup) => {
                has_backup = true;
                import_backup(&library, backup).await?;
            }
            None => files.extend(files_under(path)),
        }
    }
    match files.as_slice() {
        [] if has_backup => Ok(()),
        [] => Err("found no files to import".into()),
        _ => import_files(&library, &files).await,
    }
}

async fn import_backup(library: &Library, backup: Backup) -> Result<()> {
    let progress = progress_bar(backup.file_count())?;
    let report = library.move_in(backup, &|| progress.inc(1)).await?;
    progress.finish_and_clear();
    for arrival in report.items.iter().filter(|arrival| arrival.outcome != Outcome::Known) {
        print_line(&describe(arrival));
    }
    for name in &report.profiles {
        print_line(&format!("group {name}"));
    }
    for Skipped { path, reason } in &report.skipped {
        print_line(&format!("skipped {path}: {reason}"));
    }
    for note in &report.notes {
        print_line(note);
    }
    let MovingTotals { added, revised, known, skipped, kinds } = report.totals();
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
            Ok(arrival) => [&arrival].into_iter().chain(&arrival.also).map(describe).collect(),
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

async fn import_file(library: &Library, path: &Path) -> Result<Arrival> {
    let options = UploadOptions { filename: name_of(path), ..UploadOptions::default() };
    Ok(library.add(&read_file(path)?, &options).await?)
}

fn progress_bar(files: usize) -> Result<ProgressBar> {
    Ok(ProgressBar::new(files as u64).with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}")?))
}

fn describe(Arrival { item, outcome, .. }: &Arrival) -> String {
    let verb = match outcome {
        Outcome::Added => "added",
        Outcome::Revised => "updated",
        Outcome::Known => "already had",
    };
    let warnings = match item.summary.report.warnings.as_slice() {
        [] => String::new(),
        [only] => format!(" (warning: {only})"),
        [first, more @ ..] => format!(" (warning: {first}; and {} more, which the console lists)", more.len()),
    };
    format!("{verb} {} {}{warnings}", item.summary.kind.as_str(), item.id)
}
