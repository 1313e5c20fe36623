//! `cargo bench --bench recall -- [LOCOMO_FILE [EMBEDDINGS_BASE_URL]]`: how well and how fast recall works.
//!
//! With a file it measures the evidence that is quoted, and without one a story of 10,000 messages. See `docs/contribute/benchmarks.md`.
#![allow(clippy::unwrap_used)]

mod evidence;
mod long_story;
#[path = "../../tests/support/mod.rs"]
mod support;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    match arguments.first() {
        Some(file) => evidence::measure(file, arguments.get(1).map(String::as_str)),
        None => long_story::measure(),
    }
}
