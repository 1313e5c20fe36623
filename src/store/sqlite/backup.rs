//! Copies of the database.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::{BUSY_TIMEOUT, DATABASE, Result, StoreError};

/// Writes a consistent copy of the database, whether or not a server is using it.
///
/// Only its owner can read the copy, and a failure leaves no file.
pub fn back_up(folder: &Path, target: &Path) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| StoreError::Backup { path: target.into(), cause: cause.to_string() };
    let connection = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let beside = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // An absolute path cannot be mistaken for a URI.
    let beside = std::path::absolute(beside).map_err(|error| failed(&error))?;
    // SQLite leaves a journal beside a copy that fails, and that goes with this folder.
    let scratch_folder = tempfile::tempdir_in(beside).map_err(|error| failed(&error.kind()))?;
    let draft = tempfile::NamedTempFile::new_in(&scratch_folder).map_err(|error| failed(&error.kind()))?;
    connection.execute("VACUUM INTO ?", [draft.path().to_string_lossy()]).map_err(|error| failed(&error))?;
    draft.as_file().sync_all().map_err(|error| failed(&error))?;
    draft.persist_noclobber(target).map_err(|error| failed(&error.error))?;
    Ok(())
}
