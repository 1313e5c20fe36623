//! Imports of small files in each format, whole and damaged.

use std::io::{Cursor, Write};

use ::png::text_metadata::{ITXtChunk, TEXtChunk, ZTXtChunk};
use base64::Engine;
use serde_json::json;

use self::ChunkPlace::{AfterPixels, BeforePixels};
use super::*;
use crate::content::{Card, Entry, Position, Role};

fn card_json(name: &str) -> Value {
    json!({"spec": "chara_card_v2", "spec_version": "2.0", "data": {"name": name, "description": "Keeps the 灯."}})
}

fn read_card(bytes: &[u8]) -> (Card, Report) {
    let imported = import(bytes, "From File.png", Validation::Lenient).unwrap();
    let Content::Card(card) = imported.content else { panic!("not a card") };
    (*card, imported.report)
}

fn entries(book: &Value) -> Vec<Entry> {
    let bytes = book.to_string();
    import(bytes.as_bytes(), "book.json", Validation::Lenient).unwrap().content.book().unwrap().entries.clone()
}

fn refusal(bytes: &[u8]) -> String {
    import(bytes, "file", Validation::Lenient).unwrap_err().to_string()
}

#[derive(Clone, Copy, PartialEq)]
enum ChunkPlace {
    BeforePixels,
    AfterPixels,
}

fn png_with(chunks: &[(&str, &str, &Value)], place: ChunkPlace) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
    if place == AfterPixels {
        writer.write_image_data(&[0]).unwrap();
    }
    for (kind, keyword, card) in chunks {
        let text = container::BASE64.encode(card.to_string());
        match *kind {
            "tEXt" => writer.write_text_chunk(&TEXtChunk::new(*keyword, text)),
            "zTXt" => writer.write_text_chunk(&ZTXtChunk::new(*keyword, text)),
            _ => writer.write_text_chunk(&ITXtChunk::new(*keyword, text)),
        }
        .unwrap();
    }
    if place == BeforePixels {
        writer.write_image_data(&[0]).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn zip_of(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn every_png_text_chunk_works_on_either_side_of_the_pixels() {
    for kind in ["tEXt", "zTXt", "iTXt"] {
        for place in [BeforePixels, AfterPixels] {
            let png = png_with(&[("tEXt", "chara", &card_json("Old")), (kind, "ccv3", &card_json("New"))], place);
            assert_eq!(read_card(&png).0.name, "New", "{kind}");
        }
    }
}

#[test]
fn a_cut_png_imports_only_if_its_card_is_whole() {
    let png = png_with(&[("tEXt", "Chara", &card_json("Mira"))], BeforePixels);
    let (card, report) = read_card(&png[..png.len() - 20]);
    assert_eq!(card.name, "Mira");
    assert!(report.warnings[0].to_string().contains("cut off"));
    assert!(refusal(&png[..60]).contains("PNG is cut off"));
}

#[test]
fn an_old_webp_holds_its_card_as_listed_bytes() {
    let listed: Vec<_> = card_json("Mira").to_string().bytes().map(|byte| byte.to_string()).collect();
    let comment = format!("ASCII\0\0\0{}", listed.join(","));
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let tag = &b"Exif\0\0II*\0\x08\0\0\0\x01\0\x86\x92\x07\0"[..];
    let exif = [tag, &length(comment.as_bytes()), b"\x1A\0\0\0\0\0\0\0", comment.as_bytes()].concat();
    let body = [&b"WEBPVP8 \x01\0\0\0\0\0EXIF"[..], &length(&exif), &exif].concat();
    let file = [&b"RIFF"[..], &length(&body), &body].concat();
    assert_eq!(read_card(&file).0.name, "Mira");
    assert!(refusal(&file[..100]).contains("WebP is cut off"));
}

#[test]
fn refusals_say_what_the_file_is() {
    assert!(refusal(&png_with(&[], BeforePixels)).contains("PNG picture with no character card"));
    assert!(refusal(b"\xFF\xD8\xFF\xE0 a photo").contains("JPG picture"));
    assert!(refusal(br#"{"name": "Mi"#).contains("cut off"));
    assert!(refusal(b"<!doctype html><html>").contains("HTML"));
    assert!(refusal(b"{\"name\": \"caf\xE9\", \"first_mes\": \"\"}").contains("UTF-8"));
    assert!(refusal(br#"{"name": "A", "first_mes": 7}"#).contains("“first_mes” must be text"));
    assert!(refusal(&zip_of(&[("a.txt".into(), vec![])])).contains("no card.json"));
}

#[test]
fn line_ends_from_windows_reach_no_field() {
    let card = |lines: &str| {
        let data = json!({
            "name": "Mira", "description": lines, "creator_notes": lines, "group_only_greetings": [lines],
            "extensions": { "tavern_helper": { "scripts": [{ "name": "a", "content": lines, "info": lines }] } },
        });
        format!("{:?}", read_card(json!({ "data": data }).to_string().as_bytes()).0)
    };
    assert_eq!(card("Tea?\r\nSit."), card("Tea?\nSit."));
}

#[test]
fn a_lone_group_greeting_stays_whole() {
    let card = json!({ "name": "Mira", "first_mes": "Hello.", "group_only_greetings": "Well, well, company." });
    assert_eq!(read_card(card.to_string().as_bytes()).0.group_greetings, ["Well, well, company."]);
}

#[test]
fn text_saved_with_a_byte_order_mark_reads_the_same() {
    let text = format!("\u{FEFF}{:#}", card_json("Mira")).replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(read_card(bytes).0.description, "Keeps the 灯.");
    }
}

#[test]
fn a_fence_or_a_comment_around_a_file_is_named_as_the_cause() {
    let card = card_json("Mira");
    for (text, cause) in [
        (format!("```json\n{card}\n```"), "backticks"),
        ("```yaml\nname: Mira\ngreeting: Hello.\n```".into(), "backticks"),
        (format!("// By Wren\r\n{card}"), "a comment"),
    ] {
        let refusal = import(text.as_bytes(), "", Validation::Lenient).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn gaps_get_defaults_unless_validation_is_strict() {
    let mut card = card_json("");
    card["data"]["character_book"] = Value::Null;
    card["data"]["extensions"] = json!({"depth_prompt": {"prompt": "Hush.", "depth": ""}, "chub": {"id": 1}});
    let bytes = card.to_string();
    let (card, report) = read_card(bytes.as_bytes());
    assert_eq!((card.name.as_str(), card.depth_prompt.depth), ("From File", 4));
    assert_eq!(Vec::from_iter(report.inert.iter().map(ToString::to_string)), ["“extensions.chub”"]);
    let strict = import(bytes.as_bytes(), "a.json", Validation::Strict).unwrap_err().to_string();
    assert!(strict.contains("“character_book” is missing"), "{strict}");
}

#[test]
fn a_charx_opens_behind_a_jpeg_and_inflates_one_image() {
    let mut card = card_json("Mira");
    card["data"]["assets"] = json!([{"type": "icon", "uri": "embeded://a.png", "name": "main"}]);
    let mut archive = zip_of(&[
        ("card.json".into(), card.to_string().into()),
        ("a.png".into(), b"pixels".into()),
        ("b.png".into(), vec![7; 500]),
    ]);
    // Any attempt to inflate the other image would now fail.
    let other = memchr::memmem::find(&archive, b"b.png").unwrap() + 5;
    archive[other..other + 4].fill(0xFF);
    let file = [b"\xFF\xD8\xFF\xE0 preview \xFF\xD9", archive.as_slice()].concat();
    assert_eq!(read_asset(&file, &read_card(&file).0.assets[0].path).unwrap(), b"pixels");
    assert!(read_asset(&file, "b.png").is_err());
}

#[test]
fn limits_are_refused_as_too_large() {
    let mut huge = card_json("Mira");
    huge["data"]["description"] = "x".repeat(2 * MAX_DEFINITION_BYTES).into();
    let crowd: Vec<_> = (0..=container::archive::MAX_ENTRIES).map(|index| (index.to_string(), Vec::new())).collect();
    let pack = Value::from(vec![json!({"findRegex": "a"}); rules::MAX_PACK_RULES + 1]);
    let huge_png = png_with(&[("zTXt", "chara", &huge)], BeforePixels);
    for bytes in [huge.to_string().into(), huge_png, zip_of(&crowd), pack.to_string().into()] {
        let error = import(&bytes, "file", Validation::Lenient).unwrap_err();
        assert!(matches!(error, ImportError::TooLarge(_)), "{error}");
    }
}

#[test]
fn every_book_format_gives_the_same_entry() {
    for book in [
        json!({"entries": {"0": {"key": ["gull", "tern"], "content": "Birds.", "order": "7"}}}),
        json!({"entries": [{"keys": "gull, tern", "content": "Birds.", "insertion_order": 7}]}),
        json!({"spec": "lorebook_v3", "data": {"entries": [
            {"keys": ["gull", "tern"], "content": "Birds.", "insertion_order": 7},
        ]}}),
        json!({"kind": "memory", "entries": [{"keywords": ["gull", "tern", ""], "entry": "Birds.", "weight": 7}]}),
        json!({"lorebookVersion": 5, "entries": [
            {"keys": ["gull", "tern"], "text": "Birds.", "contextConfig": {"budgetPriority": 7}},
        ]}),
    ] {
        let keys = vec!["gull".into(), "tern".into()];
        let wanted = Entry { keys, content: "Birds.".into(), order: 7.0, ..Entry::default() };
        assert_eq!(entries(&book), [wanted], "{book}");
    }
}

#[test]
fn a_fallback_decorator_applies_only_after_an_unknown_one() {
    let content = "@@elsewhere 1\n@@@depth 2\n@@role user\n@@@role assistant\n\nText.";
    let entry = entries(&json!({"entries": [{"content": content}]})).remove(0);
    assert_eq!((entry.position, entry.content.as_str()), (Position::Depth { depth: 2, role: Role::User }, "Text."));
}

#[test]
fn both_script_layouts_read_alike() {
    let script = json!({"id": "s", "name": "Dice", "enabled": true, "content": "roll()"});
    for extensions in [
        json!({"tavern_helper": {"scripts": [{"type": "folder", "enabled": true, "scripts": [script]}]}}),
        json!({"tavern_helper": [["scripts", [script]]]}),
        json!({"TavernHelper_scripts": [{"type": "folder", "value": [script]}]}),
        json!({"TavernHelper_scripts": [{"type": "script", "value": script}]}),
    ] {
        let mut card = card_json("Mira");
        card["data"]["extensions"] = extensions;
        let scripts = read_card(card.to_string().as_bytes()).0.scripts.scripts;
        assert_eq!((scripts.len(), scripts[0].enabled, scripts[0].content.as_str()), (1, true, "roll()"));
    }
}

#[test]
fn every_export_is_valid_and_keeps_unknown_fields() {
    let mut card = card_json("Mira");
    card["outer"] = json!([1]);
    card["data"]["character_book"] = json!({"entries": [{"content": "Tide.", "inner": {"kept": true}}]});
    let png = png_with(&[("zTXt", "ccv3", &card)], BeforePixels);
    for format in [CardFormat::V2, CardFormat::V3, CardFormat::Png, CardFormat::Charx] {
        let file = export_card(&card, "Mira", (Container::Png, &png), Some(&png), format).unwrap();
        let again: Value = serde_json::from_slice(&import(&file, "a", Validation::Strict).unwrap().definition).unwrap();
        assert_eq!(again["outer"], json!([1]));
        assert_eq!(again["data"]["character_book"]["entries"][0]["inner"]["kept"], true);
    }
}

#[test]
fn a_role_may_be_a_number_with_a_point() {
    let entry = json!({ "role": 2.0 });
    let mut report = Report::default();
    assert_eq!(fields::Fields::of(&entry).role(&["role"], &mut report), Role::Assistant);
    assert!(report.warnings.is_empty());
}

#[test]
fn a_chat_reads_the_same_with_any_line_ending() {
    let lines = [r#"{"character_name":"Mira"}"#, r#"{"is_user":true,"mes":"One.\r\nTwo."}"#, r#"{"mes":"Three."}"#];
    for ending in ["\n", "\r\n", "\r"] {
        let file = lines.join(ending);
        let ImportedFile { content, report, .. } = import(file.as_bytes(), "chat.jsonl", Validation::Lenient).unwrap();
        let Content::Chat(chat) = content else { panic!("{content:?}") };
        assert_eq!((chat.messages.len(), report.warnings), (2, Vec::new()), "{ending:?}");
    }
}
