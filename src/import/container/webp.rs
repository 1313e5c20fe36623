//! TavernAI's WebP cards of 2023, which lie in the EXIF user comment.

use exif::{Context, In, Tag};

use super::{decode_payload, no_card};
use crate::import::{ImportError, MAX_DEFINITION_BYTES, Measured, Result};
use crate::words::phrase;

/// A byte may be written as three digits and a comma.
const MAX_EXIF_BYTES: usize = MAX_DEFINITION_BYTES * 4;
/// A user comment opens with the name of its encoding.
const ENCODING_BYTES: usize = 8;

/// Returns the JSON that the picture holds.
pub fn read_definition(bytes: &[u8]) -> Result<Vec<u8>> {
    let declared = bytes.get(4..8).and_then(|size| size.try_into().ok()).map_or(0, u32::from_le_bytes);
    let missing = || {
        if declared as usize > bytes.len() {
            return ImportError::Invalid(phrase!("import-webp-cut-off"));
        }
        no_card("WebP")
    };
    let chunk = riff_chunk(bytes, b"EXIF").ok_or_else(missing)?;
    if chunk.len() > MAX_EXIF_BYTES {
        return Err(ImportError::too_many_bytes(Measured::Definition, MAX_DEFINITION_BYTES));
    }
    // Its writer kept JPEG's prefix, which the exif crate's own WebP reader does not expect.
    let chunk = chunk.strip_prefix(b"Exif\0\0").unwrap_or(chunk);
    let exif = exif::Reader::new().read_raw(chunk.into()).map_err(|_| missing())?;
    let tags = [Tag::UserComment, Tag(Context::Tiff, Tag::UserComment.number())];
    let comment = match tags.into_iter().find_map(|tag| exif.get_field(tag, In::PRIMARY)).map(|field| &field.value) {
        Some(exif::Value::Undefined(comment, _)) => comment.get(ENCODING_BYTES..).unwrap_or_default(),
        Some(exif::Value::Ascii(lines)) => lines.first().map_or(&[][..], Vec::as_slice),
        _ => return Err(missing()),
    };
    let comment = String::from_utf8_lossy(comment);
    let comment = comment.trim_end_matches('\0');
    let listed_bytes: Result<Vec<u8>, _> = comment.split(',').map(|byte| byte.trim().parse::<u8>()).collect();
    listed_bytes.or_else(|_| decode_payload(comment).map_err(|_| missing()))
}

fn riff_chunk<'a>(file: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let (name, after) = rest.split_first_chunk::<4>()?;
        let (length, after) = after.split_first_chunk::<4>()?;
        let length = u32::from_le_bytes(*length) as usize;
        if name == wanted {
            return after.get(..length);
        }
        rest = after.get(length.next_multiple_of(2)..)?;
    }
}
