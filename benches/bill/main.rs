//! `cargo bench --bench bill -- FOLDER [NAME ...]`: what prompts cost on real content.
//!
//! FOLDER holds `cards/`, `presets/`, `books/` and `regex/`. The names are `long`, `short`, `groups` and `site`. All
//! figures are counts, so any build gives the same. See `docs/contribute/benchmarks.md`.
#![allow(clippy::unwrap_used)]

mod group;
mod long;
mod meaning;
mod mixes;
mod prices;
mod short;
mod site;
mod story;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::path::Path;

use support::Proxy;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let Some((folder, names)) = arguments.split_first() else {
        site::compare();
        println!("The rest is skipped, as it needs a folder of cards: cargo bench --bench bill -- FOLDER");
        return;
    };
    let folder = Path::new(folder);
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    if is_wanted("long") {
        long::compare(folder);
    }
    if is_wanted("short") {
        let proxy = Proxy::start();
        short::compare(&proxy, &mixes::of_folder(&proxy, folder));
    }
    if is_wanted("groups") {
        let proxy = Proxy::start();
        group::compare(&proxy, &mixes::of_folder(&proxy, folder));
    }
    if is_wanted("site") {
        site::compare();
    }
}
