//! Cards inside a picture's metadata. Pixels are never decoded.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use png::{Decoded, DecodingError, Info, StreamingDecoder};

use super::{ImportError, MAX_DEFINITION_BYTES, Report, Result};

/// In order of preference.
pub const CARD_KEYWORDS: [&str; 2] = ["ccv3", "chara"];
/// Base64 takes four bytes for three, and may be wrapped in lines.
const MAX_ENCODED_BYTES: usize = MAX_DEFINITION_BYTES * 3 / 2;
pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn no_card(format: &str) -> ImportError {
    ImportError::Invalid(format!(
        "this is a {format} picture with no character card in it; many sites strip the card from previews, so use their download button"
    ))
}

pub fn from_png(bytes: &[u8], report: &mut Report) -> Result<Vec<u8>> {
    let mut decoder = StreamingDecoder::new();
    decoder.set_ignore_crc(true);
    decoder.set_ignore_iccp_chunk(true);
    let damage = read_chunks(&mut decoder, bytes).err();
    let payload = decoder.info().and_then(|info| CARD_KEYWORDS.iter().find_map(|keyword| find_text(info, keyword)));
    match (payload, damage) {
        (None, None) => Err(no_card("PNG")),
        (None, Some(damage)) => {
            Err(ImportError::Invalid(format!("this PNG is {damage} before any card; download it again")))
        }
        (Some(payload), damage) => {
            if let Some(damage) = damage {
                report.warn(format!("the picture is {damage}, but the card in it is whole"));
            }
            decode(&payload?)
        }
    }
}

fn read_chunks(decoder: &mut StreamingDecoder, mut bytes: &[u8]) -> Result<(), &'static str> {
    while !bytes.is_empty() {
        match decoder.update(bytes, None).map_err(|_| "damaged")? {
            (_, Decoded::ChunkComplete(png::chunk::IEND)) => return Ok(()),
            (consumed, _) => bytes = &bytes[consumed..],
        }
    }
    Err("cut off")
}

fn find_text(info: &Info, keyword: &str) -> Option<Result<String>> {
    let is_wanted = |found: &str| found.eq_ignore_ascii_case(keyword);
    if let Some(chunk) = info.uncompressed_latin1_text.iter().find(|chunk| is_wanted(&chunk.keyword)) {
        return Some(Ok(chunk.text.clone()));
    }
    let text = if let Some(chunk) = info.compressed_latin1_text.iter().find(|chunk| is_wanted(&chunk.keyword)) {
        let mut chunk = chunk.clone();
        chunk.decompress_text_with_limit(MAX_ENCODED_BYTES).and_then(|()| chunk.get_text())
    } else {
        let mut chunk = info.utf8_text.iter().find(|chunk| is_wanted(&chunk.keyword))?.clone();
        chunk.decompress_text_with_limit(MAX_ENCODED_BYTES).and_then(|()| chunk.get_text())
    };
    Some(text.map_err(inflation_error))
}

fn inflation_error(error: DecodingError) -> ImportError {
    // The png crate tells these two faults apart only in its message.
    if error.to_string().contains("decompression space") {
        return ImportError::too_many_bytes("the card's definition", MAX_DEFINITION_BYTES);
    }
    ImportError::invalid("the compressed card in this PNG is damaged; download it again")
}

/// TavernAI of 2023 kept the card in the EXIF user comment.
pub fn from_webp(bytes: &[u8]) -> Result<Vec<u8>> {
    let declared = bytes.get(4..8).and_then(|size| size.try_into().ok()).map_or(0, u32::from_le_bytes);
    let missing = || match declared as usize > bytes.len() {
        true => ImportError::invalid("this WebP is cut off before any card; download it again"),
        false => no_card("WebP"),
    };
    let chunk = riff_chunk(bytes, b"EXIF").ok_or_else(missing)?;
    // Its writer kept JPEG's prefix, which the exif crate's own WebP reader does not expect.
    let exif =
        exif::Reader::new().read_raw(chunk.strip_prefix(b"Exif\0\0").unwrap_or(chunk).into()).map_err(|_| missing())?;
    let comment = match exif
        .fields()
        .find(|field| field.tag.number() == exif::Tag::UserComment.number())
        .map(|field| &field.value)
    {
        Some(exif::Value::Undefined(comment, _)) => comment.get(8..).unwrap_or_default(),
        Some(exif::Value::Ascii(lines)) => lines.first().map_or(&[][..], Vec::as_slice),
        _ => return Err(missing()),
    };
    let comment = String::from_utf8_lossy(comment);
    let comment = comment.trim_end_matches('\0');
    let listed_bytes: Result<Vec<u8>, _> = comment.split(',').map(|byte| byte.trim().parse()).collect();
    listed_bytes.or_else(|_| decode(comment).map_err(|_| missing()))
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

fn decode(payload: &str) -> Result<Vec<u8>> {
    if payload.trim_start().starts_with('{') {
        return Ok(payload.into());
    }
    let compact: Vec<u8> = payload.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    BASE64
        .decode(compact)
        .map_err(|_| ImportError::invalid("the card in this picture is damaged: it is not valid base64"))
}
