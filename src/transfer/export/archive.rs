//! A ZIP archive that is sent on as it is written.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::task::block_in_place;
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::{ExportError, Result};
use crate::chat::ContentHash;
use crate::import::backup::composed;
use crate::transfer::index::WrittenFile;

const PIECE_BYTES: usize = 256 << 10;
/// Leaves room for a number and an extension within what file systems allow.
const MAX_STEM_BYTES: usize = 200;

/// An archive, whose files are written one after another.
pub struct Archive {
    zip: ZipWriter<StreamWriter<Unsent>>,
    unsent: Unsent,
    pieces: mpsc::Sender<Vec<u8>>,
    /// What the paths of the files that are being written begin with.
    pub folder: String,
    hasher: blake3::Hasher,
}

/// What has been written, and not yet sent.
#[derive(Clone, Default)]
struct Unsent(Arc<Mutex<Vec<u8>>>);

/// Gives out the names of files, so that no two in a folder are the same on any system.
#[derive(Default)]
pub struct FileNames {
    /// The highest number that each has been given, by its path in lower case.
    counts: HashMap<String, u32>,
}

impl Write for Unsent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Archive {
    /// Begins an archive. If it is dropped before [`Self::finish`], what was sent lacks its end and cannot be opened.
    pub fn new(pieces: mpsc::Sender<Vec<u8>>) -> Self {
        let unsent = Unsent::default();
        let zip = ZipWriter::new_stream(unsent.clone());
        Self { zip, unsent, pieces, folder: String::new(), hasher: blake3::Hasher::new() }
    }

    /// Adds a whole file.
    pub async fn add(&mut self, path: String, bytes: &[u8]) -> Result<WrittenFile> {
        self.begin_file(&path)?;
        self.append(bytes).await?;
        Ok(self.end_file(path))
    }

    /// Adds a folder that may stay empty.
    pub fn add_folder(&mut self, path: &str) -> Result<()> {
        Ok(self
            .zip
            .add_directory(format!("{}{path}", self.folder), SimpleFileOptions::default())
            .map_err(io::Error::from)?)
    }

    /// Begins a file, whose bytes follow through [`Self::append`].
    pub fn begin_file(&mut self, path: &str) -> Result<()> {
        self.hasher.reset();
        let is_text = path.ends_with(".json") || path.ends_with(".jsonl");
        let options = SimpleFileOptions::default().compression_level(Some(if is_text { 6 } else { 1 }));
        Ok(self.zip.start_file(format!("{}{path}", self.folder), options).map_err(io::Error::from)?)
    }

    /// Adds bytes to the file that was begun last, and waits while the reader is behind.
    pub async fn append(&mut self, bytes: &[u8]) -> Result<()> {
        for piece in bytes.chunks(PIECE_BYTES) {
            self.hasher.update(piece);
            block_in_place(|| self.zip.write_all(piece))?;
            if self.unsent.0.lock().len() >= PIECE_BYTES {
                send(&self.unsent, &self.pieces).await?;
            }
        }
        Ok(())
    }

    /// Returns the record of the file that was begun last.
    pub fn end_file(&self, path: String) -> WrittenFile {
        WrittenFile { path, hash: ContentHash(self.hasher.finalize().to_hex().as_str().into()) }
    }

    /// Writes the list of its files, which makes it whole.
    pub async fn finish(self) -> Result<()> {
        block_in_place(|| self.zip.finish()).map_err(io::Error::from)?;
        send(&self.unsent, &self.pieces).await
    }
}

async fn send(unsent: &Unsent, pieces: &mpsc::Sender<Vec<u8>>) -> Result<()> {
    let piece = std::mem::take(&mut *unsent.0.lock());
    pieces.send(piece).await.map_err(|_| ExportError::Write(io::ErrorKind::BrokenPipe.into()))
}

impl FileNames {
    /// Returns a stem for a file in `folder` that is as near to `wish` as can be.
    pub fn stem_in(&mut self, folder: &str, wish: &str) -> String {
        let wish = composed(wish);
        let options = sanitize_filename::Options { windows: true, truncate: false, replacement: "_" };
        // A name that begins with a dot is hidden, and passed over when the folder is read.
        let safe = wish[..wish.floor_char_boundary(MAX_STEM_BYTES)].trim_start_matches(['.', ' ']);
        let safe = sanitize_filename::sanitize_with_options(if safe.is_empty() { "_" } else { safe }, options);
        let mut number = self.counts.get(&key_of(folder, &safe)).copied().unwrap_or(0);
        let mut stem = safe.clone();
        while self.counts.contains_key(&key_of(folder, &stem)) {
            number += 1;
            stem = format!("{safe} {number}");
        }
        self.counts.insert(key_of(folder, &stem), 1);
        self.counts.insert(key_of(folder, &safe), number.max(1));
        stem
    }
}

fn key_of(folder: &str, stem: &str) -> String {
    format!("{folder}/{stem}").to_lowercase()
}

#[test]
fn names_are_safe_and_differ_by_more_than_case() {
    let mut names = FileNames::default();
    let wishes = ["Mira 2", "Mira", "mira", "Mira", "../a:b", "CON", ""];
    let stems = wishes.map(|wish| names.stem_in("characters", wish));
    assert_eq!(stems, ["Mira 2", "Mira", "mira 3", "Mira 4", "_a_b", "_", "_ 2"]);
    assert_eq!(names.stem_in("worlds", "Mira"), "Mira");
}
