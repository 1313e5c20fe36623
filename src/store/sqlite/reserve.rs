//! Disk space that is set aside, because SQLite needs some to open a database and to delete from it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Room to move a full log into the database, and then to log a deletion.
const RESERVE_BYTES: u64 = 6 << 20;
/// Room for the log's index.
const OPENING_BYTES: u64 = 128 << 10;

/// The file `reserve` in the data folder.
pub struct Reserve(PathBuf);

impl Reserve {
    /// Returns the reserve of a data folder, whether or not it has been filled.
    pub fn of(folder: &Path) -> Self {
        Self(folder.join("reserve"))
    }

    /// Takes as much of the space as the disk has. Less is no error: the next write will say that the disk is full.
    pub fn fill(&self) {
        if let Ok(mut file) = File::options().create(true).append(true).open(&self.0) {
            _ = io::copy(&mut io::repeat(0xFF).take(RESERVE_BYTES.saturating_sub(self.bytes())), &mut file);
        }
    }

    /// Frees enough to open the database. Ordinary writes would use up any more.
    pub fn free_for_opening(&self) {
        self.shrink_to(self.bytes().saturating_sub(OPENING_BYTES));
    }

    /// Frees the whole reserve.
    pub fn free(&self) {
        self.shrink_to(0);
    }

    fn bytes(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    fn shrink_to(&self, bytes: u64) {
        _ = File::options().write(true).open(&self.0).and_then(|file| file.set_len(bytes));
    }
}
