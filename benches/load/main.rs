//! `cargo bench --bench load -- [NAME...]`: the real binary beside its peers, in one run, on loopback. Linux only, for `/proc`.
//!
//! The peers are measured if `smg`, `nginx` and `litellm` are on PATH. `soak` runs only when it is named.
#![allow(clippy::unwrap_used)]

mod content;
mod cost;
mod footprint;
mod peers;
mod scaling;
mod scripted;
mod setups;
#[path = "../../tests/support/mod.rs"]
mod support;
mod wire;

fn main() {
    let benchmarks: [(&str, fn()); 13] = [
        ("turn", cost::warm_turn),
        ("stream", cost::paced_stream),
        ("setups", setups::warm_turns),
        ("cores", setups::cores),
        ("scripted", scripted::turn),
        ("burst", scripted::burst),
        ("growth", scaling::growth),
        ("rules", scaling::rules),
        ("card", scaling::large_card),
        ("charx", scaling::one_image),
        ("memory", footprint::memory),
        ("disk", footprint::disk),
        ("soak", footprint::soak),
    ];
    let named: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, benchmark) in benchmarks {
        if named.iter().any(|own| own == name) || (named.is_empty() && name != "soak") {
            println!("\n== {name}");
            benchmark();
        }
    }
}
