//! Writing a card out again. The stored JSON is edited, not rebuilt, so every unknown field survives.

use std::error::Error;
use std::io::{Cursor, Write};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::fields::Expected;
use super::{Container, ImportError, Result, book, card, charx, json, picture};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CardFormat {
    V2,
    V3,
    Png,
    Charx,
}

/// `portrait` is the card's picture, in any format.
pub fn export_card(
    definition: &[u8],
    name: &str,
    original: (Container, &[u8]),
    portrait: Option<&[u8]>,
    format: CardFormat,
) -> Result<Vec<u8>> {
    let document = json::parse(definition)?.swap_remove(0);
    let (v2, v3) = (|| convert(&document, name, 2), || convert(&document, name, 3));
    let written = match format {
        CardFormat::V2 => Ok(format!("{:#}", v2()).into()),
        CardFormat::V3 => Ok(format!("{:#}", v3()).into()),
        CardFormat::Png => write_png(portrait, [v3(), v2()]),
        CardFormat::Charx => write_charx(v3(), original, portrait),
    };
    written.map_err(|error| ImportError::Invalid(format!("the card cannot be exported: {error}")))
}

fn convert(document: &Value, name: &str, version: u8) -> Value {
    let mut converted = document.clone();
    if !document["data"].is_object() {
        converted["data"] = document.clone();
    }
    converted["spec"] = format!("chara_card_v{version}").into();
    converted["spec_version"] = format!("{version}.0").into();
    let data = &mut converted["data"];
    for (current, old) in card::OLD_NAMES {
        if data.get(current).is_none() {
            data[current] = data[old].clone();
        }
    }
    data["name"] = name.into();
    let added_in_v3 = card::V3_FIELDS.iter().filter(|_| version == 3);
    fill(data, card::V1_FIELDS.iter().chain(&card::V2_FIELDS).chain(added_in_v3));
    if let Some(data) = data.as_object_mut() {
        data.retain(|key, value| key != "character_book" || value.is_object());
    }
    if let Some(book) = data.get_mut("character_book") {
        fill(book, &[("extensions", Expected::Object), ("entries", Expected::List)]);
        let use_regex = (version == 3).then_some(("use_regex", Expected::Flag));
        for entry in book["entries"].as_array_mut().into_iter().flatten().filter(|entry| entry.is_object()) {
            fill(entry, book::ENTRY_FIELDS.iter().chain(&use_regex));
        }
    }
    converted
}

/// Gives required fields the value that import assumed for them.
fn fill<'a>(object: &mut Value, required: impl IntoIterator<Item = &'a (&'a str, Expected)>) {
    for &(name, expected) in required {
        if object[name].is_null() {
            object[name] = match expected {
                Expected::Text => json!(""),
                Expected::Number => json!(100),
                Expected::Flag => json!(name == "enabled"),
                Expected::List => json!([]),
                Expected::Object => json!({}),
            };
        }
    }
}

fn write_png(portrait: Option<&[u8]>, cards: [Value; 2]) -> Result<Vec<u8>, Box<dyn Error>> {
    let kept = portrait.filter(|bytes| infer::image::is_png(bytes)).and_then(without_cards);
    let mut bytes = kept.map_or_else(|| blank_png().map(|blank| without_cards(&blank).unwrap_or(blank)), Ok)?;
    for (keyword, card) in picture::CARD_KEYWORDS.into_iter().zip(cards) {
        let chunk = png::text_metadata::TEXtChunk::new(keyword, picture::BASE64.encode(card.to_string()));
        png::text_metadata::EncodableTextChunk::encode(&chunk, &mut bytes)?;
    }
    bytes.extend(b"\0\0\0\0IEND\xAE\x42\x60\x82");
    Ok(bytes)
}

/// The picture up to its end chunk, less the cards in it. None if it is cut off.
fn without_cards(png: &[u8]) -> Option<Vec<u8>> {
    let (signature, mut rest) = png.split_at_checked(8)?;
    let mut kept = signature.to_vec();
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_checked(length.checked_add(12)?)?;
        let keyword = chunk[8..].split(|byte| *byte == 0).next()?;
        let is_card = picture::CARD_KEYWORDS.iter().any(|card| keyword.eq_ignore_ascii_case(card.as_bytes()));
        match &chunk[4..8] {
            b"IEND" => return Some(kept),
            b"tEXt" | b"zTXt" | b"iTXt" if is_card => {}
            _ => kept.extend(chunk),
        }
        rest = after;
    }
}

fn blank_png() -> Result<Vec<u8>, png::EncodingError> {
    let (width, height) = (200, 300);
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header()?;
    writer.write_image_data(&vec![0x60; (width * height) as usize])?;
    writer.finish()?;
    Ok(bytes)
}

fn write_charx(
    mut card: Value,
    original: (Container, &[u8]),
    portrait: Option<&[u8]>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    if let (Container::Charx, bytes) = original {
        let mut archive = charx::open(bytes)?;
        let definition = archive.index_for_name(charx::DEFINITION);
        for index in (0..archive.len()).filter(|index| Some(*index) != definition) {
            writer.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    } else if let Some((bytes, format)) = portrait.and_then(|bytes| Some((bytes, infer::get(bytes)?.extension()))) {
        let path = format!("assets/icon/images/main.{format}");
        writer.start_file(&path, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
        let mut assets = card["data"]["assets"].as_array().cloned().unwrap_or_default();
        assets.retain(|asset| asset["uri"] != "ccdefault:" || asset["type"] != "icon");
        assets.push(json!({ "type": "icon", "uri": format!("embeded://{path}"), "name": "main", "ext": format }));
        card["data"]["assets"] = assets.into();
    }
    writer.start_file(charx::DEFINITION, SimpleFileOptions::default())?;
    writer.write_all(card.to_string().as_bytes())?;
    Ok(writer.finish()?.into_inner())
}
