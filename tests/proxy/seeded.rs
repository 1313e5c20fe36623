//! How the property tests choose their cases.

use proptest::test_runner::{Config, RngSeed, TestRunner};

/// `WALKS=N` takes another number of walks than the usual, and `SEED=N` other walks.
pub fn runner(usual: u32) -> TestRunner {
    let cases = std::env::var("WALKS").map_or(usual, |walks| walks.parse().unwrap());
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() })
}
