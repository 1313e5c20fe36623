//! The library: its items, their revisions and links, and bringing them in and out.

mod authoring;
mod backups;
mod export;
mod items;
mod links;
mod migration;
mod restoring;
mod uploads;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};

use crate::support::*;

/// A book whose one entry is always sent.
fn book(name: &str, lore: &str) -> Value {
    json!({ "name": name, "entries": { "0": { "uid": 0, "comment": "Lore", "constant": true, "content": lore } } })
}

/// A card that links to a book, and has `LORE-OWN` inside it.
fn linking(name: &str) -> Value {
    card(&[constant("LORE-OWN")], json!({ "extensions": { "world": name } }))
}

fn named(name: &str) -> Value {
    card(&[], json!({ "name": name }))
}

/// Returns the first prompt of a new chat.
fn first_prompt(proxy: &Proxy, mut chat: Chat) -> String {
    chat.command(proxy, "start");
    chat.say(proxy, "Hello.", "Evening.");
    proxy.upstream.prompt()
}

fn lore(proxy: &Proxy, model: &str) -> Vec<String> {
    found(r"LORE-\w+", &first_prompt(proxy, Chat::new(model)))
}

fn upload(proxy: &Proxy, query: &str, bytes: &[u8]) -> Value {
    proxy.admin("POST", &format!("library?{query}"), bytes).ok().json()
}

fn bytes_of(value: &Value) -> Vec<u8> {
    value.to_string().into()
}

fn export(proxy: &Proxy) -> Vec<u8> {
    proxy.admin("GET", "export", b"").ok().body
}

fn edit(proxy: &Proxy, id: &str, pointer: &str, value: Value) {
    let mut document = proxy.get(&format!("library/{id}/document"));
    *document.pointer_mut(pointer).unwrap() = value;
    proxy.put(&format!("library/{id}"), &document);
}

fn delete(proxy: &Proxy, id: &str) {
    proxy.admin("DELETE", &format!("library/{id}"), b"").ok();
}

/// Returns a card in a PNG, as SillyTavern keeps it.
fn png_card(card: &Value) -> Vec<u8> {
    use base64::Engine;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.add_text_chunk("chara".into(), base64::prelude::BASE64_STANDARD.encode(card.to_string())).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[0x80]).unwrap();
    writer.finish().unwrap();
    bytes
}

fn zip<Path: AsRef<str>>(files: impl IntoIterator<Item = (Path, Vec<u8>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn unzip(archive: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(file.name_raw().into()).unwrap(), bytes)
    };
    (0..count).map(read).collect()
}

/// Runs a command on the proxy's data, and returns whether it succeeded and all that it printed.
fn run(proxy: &Proxy, arguments: &[&str]) -> (bool, String) {
    run_in(proxy.folder.path(), &[arguments, &["--config", "config.toml"]].concat())
}

#[track_caller]
fn assert_mentions(said: &impl ToString, wanted: &str) {
    let said = said.to_string();
    assert!(said.contains(wanted), "{wanted:?} is not in {said}");
}
