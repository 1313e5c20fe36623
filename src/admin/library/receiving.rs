//! Receiving an upload. It goes to disk as it arrives, so a slow one holds nothing that another needs.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use tokio::task::block_in_place;

use super::form::{is_form, open_form};
use super::spool::Spool;
use crate::cast::Fetcher;
use crate::fairness::{Slot, Slots};
use crate::http::{ApiError, ApiResult, IncomingBody};
use crate::import::{ImportError, MAX_FILE_BYTES};
use crate::store::Store;
use crate::transfer::backup::{Backup, MAX_BACKUP_BYTES, MAX_BACKUP_FILES};
use crate::transfer::download::Download;
use crate::words::phrase;

const ARCHIVE_MAGIC: &[u8] = b"PK";
const ARRIVING_PER_CALLER: usize = 4;
const IN_MEMORY: usize = 2;
const IN_MEMORY_PER_CALLER: usize = 1;
const SLOT_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// Where all uploads come in.
pub struct Uploads {
    store: Arc<Store>,
    /// These bound what a caller has on disk.
    arriving: Slots,
    /// A file is imported whole, and takes several times its size then.
    in_memory: Slots,
    /// Reaches only public addresses.
    fetcher: Fetcher,
}

/// What an upload turned out to be.
pub enum Upload {
    File(UploadedFile),
    Backup(Box<Backup>),
}

/// A file that has arrived. Others wait to be read into memory until it is dropped.
pub struct UploadedFile {
    pub bytes: Vec<u8>,
    _slot: Slot,
}

/// One file as it arrives, which may be larger if it is an archive.
struct Intake {
    spool: Spool,
    /// The length that the request announced, or 0.
    announced: u64,
    /// The most that an archive may take.
    limit: u64,
    /// As many of its first bytes as tell an archive.
    opening: Vec<u8>,
}

impl Uploads {
    /// Returns a place for uploads, in the store's folder.
    pub fn new(store: Arc<Store>) -> Self {
        let arriving = Slots::for_each_caller(ARRIVING_PER_CALLER);
        let in_memory = Slots::with_share(IN_MEMORY, IN_MEMORY_PER_CALLER);
        Self { store, arriving, in_memory, fetcher: Fetcher::new(false) }
    }

    /// Waits for a turn at importing a file, which has arrived whole.
    pub async fn wait_for_memory(&self) -> ApiResult<Slot> {
        wait_for(&self.in_memory).await
    }

    /// Reads raw bytes. More than `limit` are refused as soon as that is known.
    pub async fn receive_file(&self, body: Body, limit: usize) -> ApiResult<UploadedFile> {
        let _arriving = wait_for(&self.arriving).await?;
        let mut body = IncomingBody::new(body);
        let mut spool = Spool::open(&self.store)?;
        while let Some(chunk) = body.next_within(limit).await? {
            spool.append(&chunk)?;
        }
        let slot = self.wait_for_memory().await?;
        Ok(UploadedFile { bytes: spool.into_bytes()?, _slot: slot })
    }

    /// Reads raw bytes or a form with one file, which may be an archive of up to `limit` bytes.
    ///
    /// Also returns the name that a form has for it.
    pub async fn receive(
        &self,
        request: Request,
        limit: u64,
        user: Option<&str>,
    ) -> ApiResult<(Upload, Option<String>)> {
        let _arriving = wait_for(&self.arriving).await?;
        let mut intake = Intake { spool: Spool::open(&self.store)?, announced: 0, limit, opening: Vec::new() };
        let mut filename = None;
        if is_form(&request) {
            filename = intake.read_form(request).await?;
        } else {
            intake.read_body(IncomingBody::new(request.into_body())).await?;
        }
        let slot = self.wait_for_memory().await?;
        Ok((intake.finish(user, slot)?, filename))
    }

    /// Downloads one file from a public address, or from any that the `trusted` fetcher reaches. Also returns its name.
    pub async fn fetch(&self, url: &str, trusted: Option<&Fetcher>) -> ApiResult<(Upload, Option<String>)> {
        let _arriving = wait_for(&self.arriving).await?;
        let mut download = Download::begin(trusted.unwrap_or(&self.fetcher), url).await?;
        let mut spool = Spool::open(&self.store)?;
        while let Some(chunk) = download.next().await? {
            spool.append(&chunk)?;
        }
        let slot = self.wait_for_memory().await?;
        Ok((Upload::File(UploadedFile { bytes: spool.into_bytes()?, _slot: slot }), Some(download.filename)))
    }

    /// Reads a form whose files are named by their paths, and finds the data folder among them.
    pub async fn receive_folder(&self, request: Request, user: Option<&str>) -> ApiResult<Backup> {
        let _arriving = wait_for(&self.arriving).await?;
        let (mut form, mut watch) = open_form(request).await?;
        let mut spool = Spool::open(&self.store)?;
        let mut listed = Vec::new();
        while let Some(mut field) = watch.wait(form.next_field()).await? {
            if listed.len() == MAX_BACKUP_FILES {
                return Err(ApiError::too_large(phrase!("library-api-too-many-files", limit = MAX_BACKUP_FILES)));
            }
            let start = spool.length();
            while let Some(chunk) = watch.wait(field.chunk()).await? {
                check_archive_size(spool.length() + chunk.len() as u64, MAX_BACKUP_BYTES)?;
                spool.append(&chunk)?;
            }
            listed.push((field.file_name().unwrap_or_default().replace('\\', "/"), start..spool.length()));
        }
        let file = spool.file()?;
        let _slot = self.wait_for_memory().await?;
        let found = block_in_place(|| Backup::joined(file, listed, user))?;
        found.ok_or_else(|| {
            ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_file", phrase!("library-api-no-data-folder"))
        })
    }
}

async fn wait_for(slots: &Slots) -> ApiResult<Slot> {
    tokio::time::timeout(SLOT_TIMEOUT, slots.take())
        .await
        .map_err(|_| ApiError::overloaded(phrase!("library-api-uploads-busy")))
}

impl Intake {
    async fn read_body(&mut self, mut body: IncomingBody) -> ApiResult<()> {
        self.announced = body.announced;
        while let Some(chunk) = body.next().await? {
            self.push(&chunk)?;
        }
        Ok(())
    }

    async fn read_form(&mut self, request: Request) -> ApiResult<Option<String>> {
        let (mut form, mut watch) = open_form(request).await?;
        let not_one = || ApiError::bad_request(phrase!("library-api-form-needs-one-file"));
        let mut found = None;
        while let Some(mut field) = watch.wait(form.next_field()).await? {
            let is_file = field.file_name().is_some() || field.name() == Some("file");
            if is_file && found.replace(field.file_name().map(String::from)).is_some() {
                return Err(not_one());
            }
            while let Some(chunk) = watch.wait(field.chunk()).await? {
                if is_file {
                    self.push(&chunk)?;
                }
            }
        }
        found.ok_or_else(not_one)
    }

    fn push(&mut self, chunk: &[u8]) -> ApiResult<()> {
        self.opening.extend(chunk.iter().take(ARCHIVE_MAGIC.len() - self.opening.len()));
        let expected = self.announced.max(self.spool.length() + chunk.len() as u64);
        if self.opening == ARCHIVE_MAGIC {
            check_archive_size(expected, self.limit)?;
        } else if self.opening.len() == ARCHIVE_MAGIC.len() && expected > MAX_FILE_BYTES as u64 {
            return Err(ImportError::file_too_large(MAX_FILE_BYTES).into());
        }
        self.spool.append(chunk)
    }

    fn finish(self, user: Option<&str>, slot: Slot) -> ApiResult<Upload> {
        if self.opening == ARCHIVE_MAGIC {
            let file = self.spool.file()?;
            if let Some(backup) = block_in_place(|| Backup::in_archive(file, user))? {
                return Ok(Upload::Backup(backup.into()));
            }
            if self.spool.length() > MAX_FILE_BYTES as u64 {
                return Err(ImportError::no_backup().into());
            }
        }
        Ok(Upload::File(UploadedFile { bytes: self.spool.into_bytes()?, _slot: slot }))
    }
}

fn check_archive_size(bytes: u64, limit: u64) -> ApiResult<()> {
    if bytes > limit && limit < MAX_BACKUP_BYTES {
        return Err(ImportError::file_too_large(limit as usize).into());
    }
    if bytes > MAX_BACKUP_BYTES {
        let limit = MAX_BACKUP_BYTES >> 30;
        return Err(ApiError::too_large(phrase!("library-api-backup-too-large", limit = limit)));
    }
    Ok(())
}
