//! Keeping an upload on disk while it arrives.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use tokio::task::block_in_place;

use crate::http::{ApiError, ApiResult};
use crate::store::{Store, StoreError};

/// A nameless file that is written from its start to its end.
pub struct Spool {
    file: File,
    length: u64,
}

impl Spool {
    /// Returns an empty one, in the data folder.
    pub fn open(store: &Store) -> ApiResult<Self> {
        Ok(Self { file: block_in_place(|| store.scratch_file())?, length: 0 })
    }

    /// Returns how many bytes it has.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Adds bytes at its end.
    pub fn append(&mut self, chunk: &[u8]) -> ApiResult<()> {
        self.length += chunk.len() as u64;
        block_in_place(|| self.file.write_all(chunk)).map_err(disk_failure)
    }

    /// Returns another handle on its file.
    pub fn file(&self) -> ApiResult<File> {
        self.file.try_clone().map_err(disk_failure)
    }

    /// Reads all of it into memory.
    pub fn into_bytes(mut self) -> ApiResult<Vec<u8>> {
        let mut bytes = Vec::new();
        block_in_place(|| self.file.rewind().and_then(|()| self.file.read_to_end(&mut bytes))).map_err(disk_failure)?;
        Ok(bytes)
    }
}

fn disk_failure(error: io::Error) -> ApiError {
    tracing::error!(%error, "an upload could not be kept on disk");
    StoreError::Full.into()
}
