//! `cargo bench --bench bill -- FOLDER`: what each layout's prompts cost on real content. See `docs/host/caching.md`.
//!
//! It fails if a prompt of `auto` does not hold the text of `authored`.
//!
//! FOLDER holds `cards/`, `presets/`, `books/` and `regex/`. All figures are counts, so any build gives the same.
#![allow(clippy::unwrap_used)]

mod group;
mod meaning;
mod mixes;
mod play;
mod site;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::path::Path;

use play::Bill;
use support::Proxy;

/// The first is SillyTavern's request, which the others are compared with.
const LAYOUTS: [(&str, &str); 4] = [("authored", "verbatim"), ("cached", "main"), ("append", "main"), ("auto", "main")];

fn main() {
    site::compare();
    let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        println!("The rest is skipped, as it needs a folder of cards: cargo bench --bench bill -- FOLDER");
        return;
    };
    let proxy = Proxy::start();
    let mut totals = [Bill::default(); LAYOUTS.len()];
    println!(
        "| Card, preset, book and regex pack | `authored` | `cached` | `append` | `auto` |\n|---|---|---|---|---|"
    );
    let mut checked = 0;
    let mixes = mixes::of_folder(&proxy, Path::new(&folder));
    for mix in &mixes {
        let bills = LAYOUTS.map(|(layout, upstream)| {
            let (chat, bill) = play::play(&proxy, mix, layout, upstream);
            if layout == "auto" {
                checked += meaning::check(&proxy, &chat, &mix.items(), &[]);
            }
            bill
        });
        println!("| {} | {} |", mix.title, bills.map(|bill| format!("{:.0}", bill.cost(0.1))).join(" | "));
        for (total, bill) in totals.iter_mut().zip(bills) {
            total.fresh += bill.fresh;
            total.cached += bill.cached;
        }
    }
    println!("\n| Layout | Fresh tokens | Cached tokens | Times cheaper, cached at 1/2 | At 1/10 | At 1/50 |");
    println!("|---|---|---|---|---|---|");
    for ((layout, _), total) in LAYOUTS.into_iter().zip(totals) {
        let times = [0.5, 0.1, 0.02].map(|price| format!("{:.2}", totals[0].cost(price) / total.cost(price)));
        println!("| `{layout}` | {:.0} | {:.0} | {} |", total.fresh, total.cached, times.join(" | "));
    }
    checked += group::compare(&proxy, &mixes);
    println!("\nAll {checked} prompts of `auto` hold the text of `authored`.");
}
