//! `import --watch`: importing an author's files again whenever they are saved.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::time::{Instant, sleep};

use super::Result;
use super::data::Data;
use super::files::{backup_at, files_under, print_line};
use super::import::{address_in, import_file, outcome_of};
use crate::ambient;
use crate::import::Report;
use crate::library::{ImportOutcome, ImportedItem, UploadMode};
use crate::store::{ReloadCounts, ReloadProgress, Store};

/// Files are polled, which works the same on every system and through an editor's renaming of a draft.
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// How long a server has to take a request to reload, and then to answer it.
const PICKUP_TIME: Duration = Duration::from_secs(2);
const RELOAD_TIME: Duration = Duration::from_secs(60);

/// When each file was last written, and how long it is.
type FileStamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Imports the files, and each again when it changes, until the program is stopped.
pub async fn run(data: &Data, paths: &[PathBuf]) -> Result<()> {
    for path in paths {
        if address_in(path).is_some() || backup_at(path, None)?.is_some() {
            return Err(format!("{}: --watch takes single files and folders of them", path.display()).into());
        }
        path.metadata().map_err(|error| format!("{}: {error}", path.display()))?;
    }
    print_line("Watching for saves. Ctrl-C stops it.");
    let mut imported = FileStamps::new();
    let mut seen = stamps_of(paths);
    let mut ids: HashMap<PathBuf, String> = HashMap::new();
    loop {
        sleep(LOOK_EVERY).await;
        let now = stamps_of(paths);
        // One that differs from the last look may be half written.
        for (path, stamp) in now.iter().filter(|(path, stamp)| seen.get(*path) == Some(stamp)) {
            if imported.insert(path.clone(), *stamp) == Some(*stamp) {
                continue;
            }
            // Its item stays the same one even if the author renames it.
            let mode = match ids.get(path) {
                Some(id) => UploadMode::ReplaceItem(id.clone()),
                None => {
                    let of_others = ids.iter().filter(|(other, _)| now.contains_key(*other)).map(|(_, id)| id.clone());
                    UploadMode::Replace { apart_from: Arc::new(of_others.collect()) }
                }
            };
            match import_file(data, path, mode).await {
                Ok(saved) => {
                    ids.insert(path.clone(), saved.item.id.clone());
                    follow_up(data, path, &saved).await?;
                }
                Err(error) => print_line(&format!("{}: refused: {error}", path.display())),
            }
        }
        seen = now;
    }
}

fn stamps_of(paths: &[PathBuf]) -> FileStamps {
    let stamped =
        |file: PathBuf| file.metadata().ok().map(|metadata| (file, (metadata.modified().ok(), metadata.len())));
    paths.iter().flat_map(|path| files_under(path)).filter_map(stamped).collect()
}

/// Prints all that there is to say of a file, and has the stories that play it reloaded.
async fn follow_up(data: &Data, path: &Path, saved: &ImportedItem) -> Result<()> {
    data.store.sync().await?;
    let links = data.libraries.host().links_of(&saved.items()).await?;
    for imported in [saved].into_iter().chain(&saved.also) {
        print_line(&format!("{}: {}", path.display(), outcome_of(imported)));
        let report = links.report_of(&imported.item);
        let warnings = report.warnings.iter().filter(|warning| !Report::is_about_missing_fields(warning));
        for line in imported.notes.iter().chain(warnings) {
            print_line(&format!("  {line}"));
        }
        if imported.outcome == ImportOutcome::Revised {
            print_line(&format!("  {}", reload_stories(&data.store, &imported.item.id).await?));
        }
    }
    Ok(())
}

/// Asks the server to reload the open stories of an item, and returns what came of that.
async fn reload_stories(store: &Store, item: &str) -> Result<String> {
    store.request_reload(item, ambient::now_ms()).await?;
    let asked = Instant::now();
    let outcome = loop {
        sleep(LOOK_EVERY / 2).await;
        match store.reload_progress(item).await? {
            ReloadProgress::Done(ReloadCounts { reloaded, failed: 0 }) => {
                break format!("open stories reloaded: {reloaded}");
            }
            ReloadProgress::Done(ReloadCounts { reloaded, failed }) => {
                break format!("open stories reloaded: {reloaded}, failed: {failed}; `/rp reload` in one says why");
            }
            ReloadProgress::Waiting if asked.elapsed() > PICKUP_TIME => {
                break "no proxy is running on this data, so no story was reloaded; `/rp reload` does that".into();
            }
            ReloadProgress::Running if asked.elapsed() > RELOAD_TIME => {
                break "the proxy has not reloaded the stories; see its log".into();
            }
            ReloadProgress::Waiting | ReloadProgress::Running => {}
        }
    };
    store.drop_reload_request(item).await?;
    Ok(outcome)
}
