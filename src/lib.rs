//! An OpenAI-compatible reverse proxy that plays character cards.
//!
//! This crate is a program. Its interfaces are HTTP and the command line; `docs/contribute/architecture.md` explains its insides.

mod admin;
mod ambient;
mod app;
mod assemble;
mod cast;
mod chat;
mod config;
mod content;
mod fairness;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod http;
mod import;
mod library;
mod lint;
mod live;
mod memory;
mod play;
mod proxy;
mod recall;
mod reply;
mod sandbox;
mod session;
mod stage;
mod state;
mod store;
mod text;
mod transfer;
mod turn;
mod upstream;
mod wire;
mod words;

pub use app::main;

/// Property tests use a fixed seed, so that a failure always comes back.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
