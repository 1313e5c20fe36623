//! The archives of cards. Only the definition is inflated on import; an image is inflated when it is asked for.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::Container;
use crate::content::Card;
use crate::import::{ImportError, MAX_DEFINITION_BYTES, MIB, Measured, Report, Result, check_size};
use crate::words::{Phrase, phrase};

/// Where a CHARX has its card.
pub const DEFINITION: &str = "card.json";
/// The most entries that an archive may have.
pub const MAX_ENTRIES: usize = 20_000;
const MAX_EXPANDED_BYTES: usize = 128 * MIB;

/// An archive in memory.
pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Returns whether the file looks like a CHARX behind a JPEG, which is how RisuAI gives it a preview.
pub fn follows_picture(bytes: &[u8]) -> bool {
    infer::image::is_jpeg(bytes) && memchr::memmem::find(bytes, DEFINITION.as_bytes()).is_some()
}

/// Opens an archive that was accepted earlier.
pub fn open(bytes: &[u8]) -> Result<Archive<'_>> {
    ZipArchive::new(Cursor::new(bytes)).map_err(|_| ImportError::Invalid(phrase!("import-damaged-archive")))
}

/// Opens an archive, unless it has too many entries or would expand too far.
pub fn open_within_limits(bytes: &[u8]) -> Result<Archive<'_>> {
    // Opening an archive lists its entries in memory, so they are counted first.
    if count_entries(bytes) > MAX_ENTRIES {
        return Err(ImportError::TooLarge(phrase!("import-too-many-entries", limit = MAX_ENTRIES)));
    }
    let archive = open(bytes)?;
    let sizes = (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok().map(|entry| entry.size()));
    let expanded = sizes.fold(0, u64::saturating_add).try_into().unwrap_or(usize::MAX);
    check_size(Measured::ExpandedArchive, expanded, MAX_EXPANDED_BYTES)?;
    Ok(archive)
}

/// Returns how many entries these bytes of an archive list at most, by the signature that each has in its directory.
pub fn count_entries(bytes: &[u8]) -> usize {
    memchr::memmem::find_iter(bytes, b"PK\x01\x02").count()
}

/// Returns the JSON of a CHARX's card.
pub fn read_definition(archive: &mut Archive, report: &mut Report) -> Result<Vec<u8>> {
    if archive.index_for_name("module.risum").is_some() {
        report.add_inert(phrase!("inert-risu-module"));
    }
    if archive.index_for_name(DEFINITION).is_none() {
        return Err(ImportError::Invalid(phrase!("import-unknown-archive")));
    }
    inflate(archive, DEFINITION, Measured::Definition, MAX_DEFINITION_BYTES)
}

/// Warns of the card's images that its file does not hold.
pub fn check_assets(bytes: &[u8], container: Container, card: &Card, report: &mut Report) -> Result<()> {
    let archive = container.is_archive().then(|| open(bytes)).transpose()?;
    let is_present = |path: &str| archive.as_ref().is_some_and(|archive| archive.index_for_name(path).is_some());
    let missing = card.assets.iter().filter(|asset| !is_present(&asset.path)).count();
    if missing > 0 {
        report.warn(phrase!("import-missing-images", missing = missing));
    }
    Ok(())
}

/// Returns one image of a card's archive.
pub fn read_asset(bytes: &[u8], path: &str) -> Result<Vec<u8>> {
    inflate(&mut open(bytes)?, path, Measured::Image, MAX_EXPANDED_BYTES)
}

/// Returns one entry's bytes, unless there are more than `limit`. Errors call it `what`.
pub fn inflate(archive: &mut Archive, path: &str, what: Measured, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |cause: &(dyn std::error::Error + 'static)| {
        ImportError::Invalid(phrase!("import-unreadable-entry", what = what, cause = Phrase::of_cause(cause)))
    };
    let entry = archive.by_name(path).map_err(|error| unreadable(&error))?;
    let declared = entry.size();
    check_size(what, declared.try_into().unwrap_or(usize::MAX), limit)?;
    let mut bytes = Vec::new();
    // The limits were checked against declared sizes, so nothing may outgrow its own.
    entry.take(declared + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > declared {
        return Err(ImportError::Invalid(phrase!("import-entry-too-long", what = what)));
    }
    Ok(bytes)
}
