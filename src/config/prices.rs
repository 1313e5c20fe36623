//! What an upstream charges for each kind of token.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::words::{Phrase, phrase};

/// What a million tokens cost, in any currency.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "GivenPrices")]
pub struct Prices {
    pub input: f64,
    pub cached: f64,
    /// None if the host gave no such price. The gate then sets it for a call with Claude's cache marks.
    pub cache_write: Option<f64>,
    pub output: f64,
}

/// What a million tokens cost, as it is written.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GivenPrices {
    input: f64,
    /// As `input`, if it is left out.
    cached: Option<f64>,
    /// If it is left out: 1.25 times `input` under Claude's cache marks, twice for an hour, and otherwise `input`.
    cache_write: Option<f64>,
    output: f64,
}

impl Prices {
    /// Returns the price of writing to the cache, which is that of input unless another is set.
    pub fn cache_write_or_input(&self) -> f64 {
        self.cache_write.unwrap_or(self.input)
    }
}

impl TryFrom<GivenPrices> for Prices {
    type Error = Phrase;

    fn try_from(GivenPrices { input, cached, cache_write, output }: GivenPrices) -> Result<Self, Self::Error> {
        let mut given = [Some(input), cached, cache_write, Some(output)].into_iter().flatten();
        if given.any(|price| !price.is_finite() || price < 0.0) {
            return Err(phrase!("setting-bad-price"));
        }
        Ok(Self { input, cached: cached.unwrap_or(input), cache_write, output })
    }
}
