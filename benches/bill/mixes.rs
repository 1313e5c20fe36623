//! Combining the files of a folder as a player might.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Proxy, plain_card};

const ENTRIES_PER_PAGE: usize = 100;

/// One card with a preset, a book and a regex pack.
pub struct Mix {
    pub title: String,
    /// The fields of its profile.
    pub profile: Value,
    /// The first key of each keyed lore entry.
    pub topics: Vec<String>,
}

impl Mix {
    /// The ids of its card, preset and regex pack.
    pub fn items(&self) -> Vec<&str> {
        [&self.profile["card"], &self.profile["preset"], &self.profile["regex"][0]]
            .into_iter()
            .filter_map(Value::as_str)
            .collect()
    }
}

struct Imported {
    file: String,
    id: String,
}

/// A mix for each card. Presets, books and packs are dealt round in the order of their names.
pub fn of_folder(proxy: &Proxy, folder: &Path) -> Vec<Mix> {
    let [cards, mut presets, books, packs] =
        ["cards", "presets", "books", "regex"].map(|kind| import(proxy, &folder.join(kind)));
    assert!(!cards.is_empty(), "{} holds no card in cards/", folder.display());
    presets.retain(|preset| sends_history(proxy, preset));
    let mix = |(number, card): (usize, &Imported)| {
        let [preset, book, pack] = [&presets, &books, &packs].map(|items| items.iter().cycle().nth(number));
        let ids = |item: Option<&Imported>| Vec::from_iter(item.map(|item| item.id.clone()));
        let files: Vec<_> = [Some(card), preset, book, pack].into_iter().flatten().map(|item| &*item.file).collect();
        Mix {
            title: files.join(", "),
            profile: json!({ "card": card.id, "preset": ids(preset).first(), "books": ids(book), "regex": ids(pack) }),
            topics: [Some(card), book].into_iter().flatten().flat_map(|item| keys(proxy, &item.id)).collect(),
        }
    };
    cards.iter().enumerate().map(mix).collect()
}

fn import(proxy: &Proxy, folder: &Path) -> Vec<Imported> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut imported = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        let file = path.file_stem().unwrap().to_string_lossy().into_owned();
        let response = proxy.admin("POST", "library", &std::fs::read(path).unwrap());
        match response.json()["id"].as_str() {
            Some(id) => imported.push(Imported { file, id: id.into() }),
            None => eprintln!("left out {}: {}", path.display(), response.error()),
        }
    }
    imported
}

/// SillyTavern sends no chat at all with a preset that lacks the marker for it, which makes no fair comparison.
fn sends_history(proxy: &Proxy, preset: &Imported) -> bool {
    proxy.chat(&plain_card(), json!({ "preset": preset.id, "layout": "authored" })).say(proxy, "Am I heard?", "Yes.");
    let is_sent = proxy.upstream.prompt().contains("Am I heard?");
    if !is_sent {
        eprintln!("left out {}: it sends no history", preset.file);
    }
    is_sent
}

fn keys(proxy: &Proxy, id: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for offset in (0..).step_by(ENTRIES_PER_PAGE) {
        let page = proxy.get(&format!("library/{id}/entries?offset={offset}&limit={ENTRIES_PER_PAGE}"));
        let entries = page["data"].as_array().unwrap();
        let keyed = entries.iter().filter(|entry| entry["enabled"] == true && entry["constant"] == false);
        keys.extend(keyed.filter_map(|entry| entry["keys"][0].as_str()).map(String::from));
        if entries.len() < ENTRIES_PER_PAGE {
            break;
        }
    }
    keys
}
