//! Receiving an upload. An archive goes to disk as it arrives, since a backup can be larger than memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header::CONTENT_TYPE;
use http_body_util::BodyExt;
use tokio::task::block_in_place;

use crate::http::{ApiError, ApiResult, header, unless_stalled};
use crate::import::{ImportError, MAX_FILE_BYTES};
use crate::store::{Store, StoreError};
use crate::transfer::backup::{Backup, MAX_BACKUP_BYTES, MAX_BACKUP_FILES};

const ARCHIVE_MAGIC: &[u8] = b"PK";

/// What an upload turned out to be.
pub enum Upload {
    File(Vec<u8>),
    Backup(Box<Backup>),
}

/// One file as it arrives.
struct Intake<'a> {
    store: &'a Store,
    /// The length that the request announced, or 0.
    announced: u64,
    /// The most that an archive may take.
    limit: u64,
    bytes: Vec<u8>,
    archive: Option<Spool>,
}

/// A nameless file that takes at most `limit` bytes.
struct Spool {
    file: File,
    length: u64,
    limit: u64,
}

/// Reads raw bytes, or a form with one file. Also returns the name that a form has for it.
pub async fn receive(
    request: Request,
    store: &Store,
    limit: u64,
    user: Option<&str>,
) -> ApiResult<(Upload, Option<String>)> {
    let mut intake = Intake { store, announced: 0, limit, bytes: Vec::new(), archive: None };
    let mut filename = None;
    if is_form(&request) {
        let mut form = open_form(request).await?;
        filename = intake.read_form(&mut form).await?;
    } else {
        let mut body = request.into_body();
        intake.announced = body.size_hint().lower();
        intake.read_body(&mut body).await?;
    }
    Ok((block_in_place(|| intake.finish(user))?, filename))
}

/// Reads a form whose files are named by their paths, and finds the data folder among them.
pub async fn receive_folder(request: Request, store: &Store, user: Option<&str>) -> ApiResult<Backup> {
    let mut form = open_form(request).await?;
    let mut spool = Spool::open(store, MAX_BACKUP_BYTES)?;
    let listed = spool.append_files(&mut form).await?;
    let found = block_in_place(|| Backup::joined(spool.file, listed, user))?;
    let refusal = "this is no data folder of SillyTavern's, which has settings.json beside `characters`";
    Ok(found.ok_or_else(|| ImportError::Invalid(refusal.into()))?)
}

impl Intake<'_> {
    async fn read_body(&mut self, body: &mut Body) -> ApiResult<()> {
        while let Some(frame) = unless_stalled(body.frame()).await? {
            let frame = frame.map_err(|_| ApiError::bad_request("the request's body was cut off"))?;
            self.push(&frame.into_data().unwrap_or_default())?;
        }
        Ok(())
    }

    async fn read_form(&mut self, form: &mut Multipart) -> ApiResult<Option<String>> {
        let not_one = || ApiError::bad_request("the form must hold exactly one file");
        let mut found = None;
        while let Some(mut field) = unless_stalled(form.next_field()).await?.map_err(ApiError::bad_request)? {
            let is_file = field.file_name().is_some() || field.name() == Some("file");
            if is_file && found.replace(field.file_name().map(String::from)).is_some() {
                return Err(not_one());
            }
            while let Some(chunk) = unless_stalled(field.chunk()).await?.map_err(ApiError::bad_request)? {
                if is_file {
                    self.push(&chunk)?;
                }
            }
        }
        found.ok_or_else(not_one)
    }

    fn push(&mut self, chunk: &[u8]) -> ApiResult<()> {
        if let Some(archive) = &mut self.archive {
            return archive.append(chunk);
        }
        self.bytes.extend_from_slice(chunk);
        if self.bytes.starts_with(ARCHIVE_MAGIC) {
            check_archive_size(self.announced, self.limit)?;
            return self.archive.insert(Spool::open(self.store, self.limit)?).append(&std::mem::take(&mut self.bytes));
        }
        if self.bytes.len() >= ARCHIVE_MAGIC.len() {
            let expected = self.announced.max(self.bytes.len() as u64);
            if expected > MAX_FILE_BYTES as u64 {
                return Err(ImportError::too_many_bytes("the file", MAX_FILE_BYTES).into());
            }
            self.bytes.reserve(expected as usize - self.bytes.len());
        }
        Ok(())
    }

    fn finish(self, user: Option<&str>) -> ApiResult<Upload> {
        let Some(Spool { mut file, length, .. }) = self.archive else { return Ok(Upload::File(self.bytes)) };
        if let Some(backup) = Backup::in_archive(file.try_clone().map_err(disk_failure)?, user)? {
            return Ok(Upload::Backup(backup.into()));
        }
        if length > MAX_FILE_BYTES as u64 {
            return Err(ImportError::no_backup().into());
        }
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(disk_failure)?;
        Ok(Upload::File(bytes))
    }
}

impl Spool {
    fn open(store: &Store, limit: u64) -> ApiResult<Self> {
        Ok(Self { file: store.scratch_file()?, length: 0, limit })
    }

    fn append(&mut self, chunk: &[u8]) -> ApiResult<()> {
        self.length += chunk.len() as u64;
        check_archive_size(self.length, self.limit)?;
        block_in_place(|| self.file.write_all(chunk)).map_err(disk_failure)
    }

    /// Returns each file's path, and its range here.
    async fn append_files(&mut self, form: &mut Multipart) -> ApiResult<Vec<(String, Range<u64>)>> {
        let mut listed = Vec::new();
        while let Some(mut field) = unless_stalled(form.next_field()).await?.map_err(ApiError::bad_request)? {
            if listed.len() == MAX_BACKUP_FILES {
                return Err(ApiError::too_large(format!("the folder is over the limit of {MAX_BACKUP_FILES} files")));
            }
            let start = self.length;
            while let Some(chunk) = unless_stalled(field.chunk()).await?.map_err(ApiError::bad_request)? {
                self.append(&chunk)?;
            }
            listed.push((field.file_name().unwrap_or_default().replace('\\', "/"), start..self.length));
        }
        Ok(listed)
    }
}

fn is_form(request: &Request) -> bool {
    header(request.headers(), CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/form-data"))
}

async fn open_form(request: Request) -> ApiResult<Multipart> {
    Multipart::from_request(request, &()).await.map_err(ApiError::bad_request)
}

fn check_archive_size(bytes: u64, limit: u64) -> ApiResult<()> {
    if bytes > limit && limit < MAX_BACKUP_BYTES {
        return Err(ImportError::too_many_bytes("the file", limit as usize).into());
    }
    if bytes > MAX_BACKUP_BYTES {
        let limit = MAX_BACKUP_BYTES >> 30;
        return Err(ApiError::too_large(format!(
            "the backup is over the limit of {limit} GiB; run `agentrp-proxy import` on it, which has no such limit"
        )));
    }
    Ok(())
}

fn disk_failure(_: io::Error) -> ApiError {
    StoreError::Full.into()
}
