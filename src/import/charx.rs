//! CHARX archives. Only `card.json` is inflated on import; an image is inflated when it is asked for.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::{Container, ImportError, MAX_DEFINITION_BYTES, MIB, Report, Result, check_size};
use crate::content::Card;

pub const DEFINITION: &str = "card.json";
const MAX_ENTRIES: usize = 4096;
const MAX_EXPANDED_BYTES: usize = 128 * MIB;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// RisuAI puts the archive behind a JPEG, so that the file has a preview.
pub fn follows_picture(bytes: &[u8]) -> bool {
    infer::image::is_jpeg(bytes) && memchr::memmem::find(bytes, DEFINITION.as_bytes()).is_some()
}

pub fn open(bytes: &[u8]) -> Result<Archive<'_>> {
    ZipArchive::new(Cursor::new(bytes))
        .map_err(|_| ImportError::invalid("this CHARX or ZIP archive is cut off or damaged; download it again"))
}

pub fn read_definition(bytes: &[u8], report: &mut Report) -> Result<Vec<u8>> {
    let mut archive = open(bytes)?;
    if archive.len() > MAX_ENTRIES {
        return Err(ImportError::TooLarge { what: "the archive", limit: format!("{MAX_ENTRIES} entries") });
    }
    let sizes = (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok().map(|entry| entry.size()));
    let expanded = sizes.fold(0, u64::saturating_add).try_into().unwrap_or(usize::MAX);
    check_size("the archive's expanded size", expanded, MAX_EXPANDED_BYTES)?;
    if archive.index_for_name("module.risum").is_some() {
        report.keep_inert("RisuAI's `module.risum`");
    }
    if archive.index_for_name(DEFINITION).is_none() {
        return Err(ImportError::invalid(
            "this is a ZIP archive with no card.json at its root; unpack it and upload the files",
        ));
    }
    inflate(&mut archive, DEFINITION, "the card's definition", MAX_DEFINITION_BYTES)
}

pub fn check_assets(bytes: &[u8], container: Container, card: &Card, report: &mut Report) -> Result<()> {
    let archive = (container == Container::Charx).then(|| open(bytes)).transpose()?;
    let is_present = |path: &str| archive.as_ref().is_some_and(|archive| archive.index_for_name(path).is_some());
    match card.assets.iter().filter(|asset| !is_present(&asset.path)).count() {
        0 => {}
        missing => report.warn(format!("{missing} of the card's images are not in this file")),
    }
    Ok(())
}

pub fn read_asset(bytes: &[u8], path: &str) -> Result<Vec<u8>> {
    inflate(&mut open(bytes)?, path, "the image", MAX_EXPANDED_BYTES)
}

fn inflate(archive: &mut Archive, path: &str, what: &'static str, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |error: &dyn std::error::Error| {
        ImportError::Invalid(format!("{what} cannot be read from the archive: {error}"))
    };
    let entry = archive.by_name(path).map_err(|error| unreadable(&error))?;
    let declared = entry.size();
    check_size(what, declared.try_into().unwrap_or(usize::MAX), limit)?;
    let mut bytes = Vec::new();
    // The limits were checked against declared sizes, so nothing may outgrow its own.
    entry.take(declared + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > declared {
        return Err(ImportError::Invalid(format!("{what} is larger than the archive says; the archive is damaged")));
    }
    Ok(bytes)
}
