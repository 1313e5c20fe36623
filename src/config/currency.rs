//! The currency that prices are in.

use serde::Deserialize;

/// An ISO 4217 code. It only labels amounts, and nothing is converted.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Currency(String);

impl Currency {
    /// Returns its three capital letters.
    pub fn code(&self) -> &str {
        &self.0
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self("USD".into())
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err("expected a code of three letters, such as USD, EUR or CNY");
        }
        Ok(Self(code.to_ascii_uppercase()))
    }
}
