//! Writing a card out again. The stored JSON is edited, not rebuilt, so every unknown field survives.

use std::error::Error;
use std::io::{Cursor, Write};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::chat::ContentHash;
use crate::content::Kind;
use crate::import::container::{self, BASE64, archive};
use crate::import::fields::FieldType;
use crate::import::{Container, ImportError, Result, book, card, into_editable};
use crate::words::{Phrase, phrase};

/// A version of the card specification.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    V2 = 2,
    V3 = 3,
}

/// What a card can be exported as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CardFormat {
    V2,
    V3,
    Png,
    Charx,
}

/// Writes a card's file. `artwork` is the file that holds its pictures, and `portrait` its picture, in any format.
pub fn export_card(
    document: &Value,
    name: &str,
    artwork: (Container, &[u8]),
    portrait: Option<&[u8]>,
    format: CardFormat,
) -> Result<Vec<u8>> {
    let v2 = || complete(document.clone(), name, Version::V2);
    let v3 = || complete(document.clone(), name, Version::V3);
    let written = match format {
        CardFormat::V2 => Ok(format!("{:#}", v2()).into()),
        CardFormat::V3 => Ok(format!("{:#}", v3()).into()),
        CardFormat::Png => write_png(portrait, [v3(), v2()]),
        CardFormat::Charx => write_charx(v3(), artwork, portrait),
    };
    written.map_err(|error| ImportError::Invalid(phrase!("export-failed", cause = Phrase::of_cause(&*error))))
}

/// Puts a book in place of the lore inside a card. Both are in the shape that editors know.
pub fn embed_book(mut card: Value, mut book: Value, name: &str) -> Value {
    book::spell_out_positions(&mut book, book::STANDALONE_POSITION);
    // SillyTavern keeps there the book as it first came out of a card.
    if let Some(members) = book.as_object_mut() {
        members.shift_remove("originalData");
    }
    card["data"]["character_book"] = book;
    into_editable(card, Kind::Card, name)
}

/// Returns the card with every field that this version of the specification requires.
pub fn complete(mut document: Value, name: &str, version: Version) -> Value {
    if !document["data"].is_object() {
        document["data"] = document.clone();
    }
    document["spec"] = format!("chara_card_v{}", version as u8).into();
    document["spec_version"] = format!("{}.0", version as u8).into();
    let data = &mut document["data"];
    for (current, old) in card::OLD_NAMES {
        if data.get(current).is_none() {
            data[current] = data.get(old).cloned().unwrap_or_default();
        }
    }
    data["name"] = name.into();
    fill(data, &card::V1_FIELDS);
    fill(data, &card::V2_FIELDS);
    if version == Version::V3 {
        fill(data, &card::V3_FIELDS);
    }
    if let Some(data) = data.as_object_mut() {
        data.retain(|key, value| key != "character_book" || value.is_object());
    }
    if let Some(book) = data.get_mut("character_book") {
        book::respell(book, book::Spelling::Card);
        fill(book, &[("extensions", FieldType::Object), ("entries", FieldType::List)]);
        for entry in book["entries"].as_array_mut().into_iter().flatten().filter(|entry| entry.is_object()) {
            fill(entry, &book::ENTRY_FIELDS);
            if version == Version::V3 {
                fill(entry, &[("use_regex", FieldType::Flag)]);
            }
        }
    }
    // Readers of V1 see only the top, which must not be left behind by an edit.
    for (name, _) in card::V1_FIELDS {
        if document.get(name).is_some() {
            document[name] = document["data"][name].clone();
        }
    }
    document
}

/// Gives required fields the value that import assumed for them.
fn fill(object: &mut Value, required: &[(&str, FieldType)]) {
    for &(name, expected) in required {
        if object[name].is_null() {
            object[name] = match expected {
                FieldType::Text => json!(""),
                FieldType::Number => json!(100),
                FieldType::Flag => json!(name == "enabled"),
                FieldType::List => json!([]),
                FieldType::Object => json!({}),
            };
        }
    }
}

fn write_png(portrait: Option<&[u8]>, cards: [Value; 2]) -> Result<Vec<u8>, Box<dyn Error>> {
    let picture = match portrait {
        Some(png) if infer::image::is_png(png) => container::png::without_cards(png),
        other => other.and_then(container::to_png).and_then(|png| container::png::without_cards(&png)),
    };
    let mut bytes = match picture {
        Some(picture) => picture,
        None => container::png::without_cards(&blank_png()?).unwrap_or_default(),
    };
    for (keyword, card) in container::png::CARD_KEYWORDS.into_iter().zip(cards) {
        let chunk = png::text_metadata::TEXtChunk::new(keyword, BASE64.encode(card.to_string()));
        png::text_metadata::EncodableTextChunk::encode(&chunk, &mut bytes)?;
    }
    bytes.extend(b"\0\0\0\0IEND\xAE\x42\x60\x82");
    Ok(bytes)
}

/// Returns a grey picture, for where a file must have one.
pub fn blank_png() -> Result<Vec<u8>, png::EncodingError> {
    let width = 200;
    let height = 300;
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header()?;
    writer.write_image_data(&vec![0x60; (width * height) as usize])?;
    writer.finish()?;
    Ok(bytes)
}

fn write_charx(
    mut card: Value,
    (container, artwork): (Container, &[u8]),
    portrait: Option<&[u8]>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut assets = card["data"]["assets"].as_array().cloned().unwrap_or_default();
    let embedded_path = |asset: &Value| card::path_in_archive(asset["uri"].as_str()?).map(str::to_owned);
    let mut holds_portrait = false;
    if container.is_archive() {
        let mut archive = archive::open(artwork)?;
        let definition = archive.index_for_name(archive::DEFINITION);
        let images: Vec<_> = assets.iter().filter_map(|asset| archive.index_for_name(&embedded_path(asset)?)).collect();
        let is_kept =
            |index: &usize| Some(*index) != definition && (container == Container::Charx || images.contains(index));
        for index in (0..archive.len()).filter(is_kept) {
            writer.raw_copy_file(archive.by_index_raw(index)?)?;
        }
        let icons = || assets.iter().filter(|asset| asset["type"] == "icon");
        let icon = icons().find(|icon| icon["name"] == "main").or_else(|| icons().next()).and_then(embedded_path);
        holds_portrait = icon.and_then(|path| archive::read_asset(artwork, &path).ok()).as_deref() == portrait;
    }
    if !holds_portrait
        && let Some(bytes) = portrait
        && let Some(format) = infer::get(bytes)
    {
        let extension = format.extension();
        let path = format!("assets/icon/images/{}.{extension}", &ContentHash::of(bytes).0[..12]);
        writer.start_file(&path, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
        assets.retain(|asset| asset["type"] != "icon" || (asset["uri"] != "ccdefault:" && asset["name"] != "main"));
        assets.push(json!({ "type": "icon", "uri": format!("embeded://{path}"), "name": "main", "ext": extension }));
        card["data"]["assets"] = assets.into();
    }
    writer.start_file(archive::DEFINITION, SimpleFileOptions::default())?;
    writer.write_all(card.to_string().as_bytes())?;
    Ok(writer.finish()?.into_inner())
}
