mod matching;
mod metrics;
mod properties;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure needs no file to be repeated.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(557), failure_persistence: None, ..Config::default() }
}
