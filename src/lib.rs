#![allow(dead_code, unused_imports)]
mod ambient;
mod assemble;
mod store;
mod upstream;
mod library;
mod chat;
mod config;
mod content;
mod import;
mod reply;
mod sandbox;
mod state;
mod text;

/// Property tests use a fixed seed, so that a failure always comes back.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
