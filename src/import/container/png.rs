//! Cards, and NovelAI's lorebooks, in a PNG's text chunks. Pixels are not decoded here.

use png::StreamingDecoder;

use super::{decode_payload, no_card};
use crate::import::{ImportError, MAX_DEFINITION_BYTES, Measured, Report, Result};
use crate::words::phrase;

/// The keywords of a card's chunks, in order of preference.
pub const CARD_KEYWORDS: [&str; 2] = ["ccv3", "chara"];
const NOVELAI_KEYWORD: &str = "naidata";
/// Base64 takes four bytes for three, and may be wrapped in lines.
const MAX_ENCODED_BYTES: usize = MAX_DEFINITION_BYTES * 3 / 2;
const SIGNATURE_BYTES: usize = 8;
/// A chunk's length, type and checksum.
const FRAME_BYTES: usize = 12;

/// One chunk, with its frame.
#[derive(Clone, Copy)]
struct PngChunk<'a>(&'a [u8]);

impl PngChunk<'_> {
    fn is(self, kind: &[u8; 4]) -> bool {
        &self.0[4..8] == kind
    }

    fn has_keyword(self, keyword: &str) -> bool {
        let own = self.0[8..].split(|byte| *byte == 0).next().unwrap_or_default();
        [b"tEXt", b"zTXt", b"iTXt"].into_iter().any(|kind| self.is(kind))
            && own.eq_ignore_ascii_case(keyword.as_bytes())
    }
}

/// Returns the chunks of a file that are not cut off, up to and with its end chunk.
fn chunks(png: &[u8]) -> impl Iterator<Item = PngChunk<'_>> {
    let mut rest = png.get(SIGNATURE_BYTES..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_checked(length.checked_add(FRAME_BYTES)?)?;
        rest = if PngChunk(chunk).is(b"IEND") { &[] } else { after };
        Some(PngChunk(chunk))
    })
}

fn is_whole(png: &[u8]) -> bool {
    chunks(png).any(|chunk| chunk.is(b"IEND"))
}

/// Returns the JSON that the picture holds.
pub fn read_definition(png: &[u8], report: &mut Report) -> Result<Vec<u8>> {
    let mut keywords = CARD_KEYWORDS.into_iter().chain([NOVELAI_KEYWORD]);
    let Some(chunk) = keywords.find_map(|keyword| chunks(png).find(|chunk| chunk.has_keyword(keyword))) else {
        if is_whole(png) {
            return Err(no_card("PNG"));
        }
        return Err(ImportError::Invalid(phrase!("import-png-cut-off")));
    };
    if chunk.0.len() > MAX_ENCODED_BYTES {
        return Err(too_large());
    }
    if !is_whole(png) {
        report.warn(phrase!("import-picture-damaged"));
    }
    decode_payload(&read_text(png, chunk)?)
}

/// Returns whether the picture is whole and has its cards in plain chunks, which are all that most programs read.
pub fn has_plain_cards(png: &[u8]) -> bool {
    let mut cards = chunks(png).filter(|chunk| CARD_KEYWORDS.iter().any(|keyword| chunk.has_keyword(keyword)));
    is_whole(png) && cards.all(|chunk| chunk.is(b"tEXt"))
}

/// Returns the picture up to its end chunk, without the cards in it, or `None` if it is cut off.
pub fn without_cards(png: &[u8]) -> Option<Vec<u8>> {
    let mut kept = png.get(..SIGNATURE_BYTES)?.to_vec();
    for chunk in chunks(png) {
        if chunk.is(b"IEND") {
            return Some(kept);
        }
        if !CARD_KEYWORDS.iter().any(|keyword| chunk.has_keyword(keyword)) {
            kept.extend(chunk.0);
        }
    }
    None
}

/// Returns a chunk's text. The decoder sees only the header and this chunk, so that it keeps a copy of no other.
fn read_text(png: &[u8], chunk: PngChunk) -> Result<String> {
    let mut decoder = StreamingDecoder::new();
    decoder.set_ignore_crc(true);
    let header = chunks(png).next().map_or(0, |header| header.0.len());
    for mut bytes in [&png[..SIGNATURE_BYTES + header], chunk.0] {
        while !bytes.is_empty() {
            let (consumed, _) = decoder.update(bytes, None).map_err(|_| damaged())?;
            bytes = &bytes[consumed..];
        }
    }
    let info = decoder.info().ok_or_else(damaged)?;
    if let Some(plain) = info.uncompressed_latin1_text.first() {
        return Ok(plain.text.clone());
    }
    let text = if let Some(mut text) = info.compressed_latin1_text.first().cloned() {
        text.decompress_text_with_limit(MAX_ENCODED_BYTES).and_then(|()| text.get_text())
    } else {
        let mut text = info.utf8_text.first().cloned().ok_or_else(damaged)?;
        text.decompress_text_with_limit(MAX_ENCODED_BYTES).and_then(|()| text.get_text())
    };
    // The png crate tells these two faults apart only in its message.
    text.map_err(|error| if error.to_string().contains("decompression space") { too_large() } else { damaged() })
}

fn too_large() -> ImportError {
    ImportError::too_many_bytes(Measured::Definition, MAX_DEFINITION_BYTES)
}

fn damaged() -> ImportError {
    ImportError::Invalid(phrase!("import-png-card-damaged"))
}
