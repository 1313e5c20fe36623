//! The `export` command.

use std::io::Write;
use std::path::{self, Path};
use std::sync::Arc;

use tempfile::NamedTempFile;
use tokio::sync::mpsc;

use super::Result;
use super::data::Data;
use super::files::print_line;
use crate::transfer::export::{ExportTotals, Exporter};

/// Writes everything, or one player's things, to a new file. Only its owner can read that, and a failure leaves none.
pub async fn run(data: Data, target: &Path, player: Option<&str>) -> Result<()> {
    let player = match player {
        Some(name) => Some(data.store.player(name).await?.ok_or_else(|| format!("there is no player named {name:?}"))?),
        None => None,
    };
    let library = data.libraries.of(player.map(Arc::new));
    let Data { libraries, pictures, sessions, engine, .. } = data;
    let exporter = Exporter { libraries, pictures, sessions: sessions.into(), engine };
    let cannot_write = |error: std::io::Error| format!("cannot write {}: {}", target.display(), error.kind());
    let target = path::absolute(target)?;
    let mut draft = NamedTempFile::new_in(target.parent().unwrap_or(&target)).map_err(cannot_write)?;

    let (sender, mut receiver) = mpsc::channel::<Vec<u8>>(1);
    let saving = tokio::task::spawn_blocking(move || {
        while let Some(piece) = receiver.blocking_recv() {
            draft.write_all(&piece)?;
        }
        draft.as_file().sync_all().map(|()| draft)
    });
    let exported = exporter.export(&library, sender).await;
    // If the disk failed, the export only knows that its reader has left.
    let draft = saving.await?.map_err(cannot_write)?;
    let ExportTotals { items, stories, players, left_out } = exported?;
    draft.persist_noclobber(&target).map_err(|error| cannot_write(error.error))?;

    print_line(&format!("Wrote {}: items {items}, stories {stories}, players {players}", target.display()));
    for sentence in &left_out {
        print_line(sentence);
    }
    if left_out.is_empty() { Ok(()) } else { Err("the file has all but what is listed above".into()) }
}
