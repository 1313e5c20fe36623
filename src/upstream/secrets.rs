//! Turning what a provider reports into an error that is safe to pass on.

use hyper::StatusCode;
use hyper::header::HeaderValue;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::UpstreamError;
use crate::config::UpstreamConfig;
use crate::wire::{AnswerError, ProviderError};
use crate::words::{Phrase, phrase};

const MAX_MESSAGE_BYTES: usize = 2_000;
/// The length from which a key is hidden within words too. A shorter one, such as `none`, must stand alone.
const LONG_KEY_BYTES: usize = 8;
const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Whatever in a call may be a key. Every text that a provider wrote passes through here on its way into an error.
pub struct CallSecrets(Vec<String>);

impl CallSecrets {
    /// Returns a call's secrets: the key, the values of `headers`, and any key in the query of `base_url`.
    pub fn of(config: &UpstreamConfig, key: Option<&str>) -> Self {
        let headers = config.headers.0.values().filter_map(|value| value.to_str().ok());
        // Of `Bearer KEY`, a provider repeats only the key.
        let mut secrets: Vec<_> =
            headers.filter_map(|value| value.rsplit(' ').next()).chain(key).map(str::to_owned).collect();
        secrets.extend(config.base_url.query_values().filter(|value| value.len() >= 2 * LONG_KEY_BYTES));
        let spellings = |secret: String| {
            let in_json = secret.replace('\\', "\\\\").replace('"', "\\\"");
            [utf8_percent_encode(&secret, URL_ESCAPED).to_string(), in_json.replace('/', "\\/"), in_json, secret]
        };
        let mut secrets: Vec<_> = secrets.into_iter().filter(|secret| !secret.is_empty()).flat_map(spellings).collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.dedup();
        Self(secrets)
    }

    /// Returns the error for a response with a failing status.
    pub fn status_error(
        &self,
        status: StatusCode,
        reported: ProviderError,
        retry_after: Option<HeaderValue>,
    ) -> UpstreamError {
        let message = match self.hide(&reported.message) {
            message if message.is_empty() => phrase!("upstream-status", status = status.to_string()),
            message if is_web_page(&message) => {
                phrase!("upstream-web-page", status = status.to_string())
            }
            message => Phrase::verbatim(message),
        };
        if let Some(figures) = reported.overflow {
            return UpstreamError::Overflow { message, figures };
        }
        let retry_after = retry_after.or(reported.wait.map(|wait| (wait.as_secs_f64().ceil() as u64).into()));
        let retry_after = retry_after.filter(|value| value.to_str().is_ok_and(|text| self.hide(text) == text));
        UpstreamError::Refused { status, message, code: reported.code.map(|code| self.hide(&code)), retry_after }
    }

    /// Returns the error for an answer that came under status 200.
    pub fn answer_error(&self, error: AnswerError) -> UpstreamError {
        match error {
            AnswerError::Embedded(error) => {
                let reported = ProviderError::of(&error);
                let status = reported.status.and_then(|status| StatusCode::from_u16(status).ok());
                self.status_error(status.unwrap_or(StatusCode::BAD_GATEWAY), reported, None)
            }
            AnswerError::Blocked(cause) => UpstreamError::Blocked(self.hide(&cause)),
            AnswerError::GaveUp(cause) => UpstreamError::GaveUp(cause),
            AnswerError::Cut => UpstreamError::Cut,
            AnswerError::Garbled => UpstreamError::Garbled,
            AnswerError::TooLong(limit) => UpstreamError::TooLong(limit),
        }
    }

    /// Returns the text with its secrets hidden. It is shortened only afterwards, so that no half of a key is left.
    fn hide(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.0 {
            text = hide_one(&text, secret);
        }
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        text
    }
}

fn hide_one(text: &str, secret: &str) -> String {
    let mut hidden = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices(secret) {
        let end = at + secret.len();
        let is_in_word = text[..at].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= LONG_KEY_BYTES || !is_in_word {
            hidden.push_str(&text[copied..at]);
            hidden.push_str("[key]");
            copied = end;
        }
    }
    hidden + &text[copied..]
}

fn is_web_page(text: &str) -> bool {
    let opens_with = |tag: &str| text.get(..tag.len()).is_some_and(|opening| opening.eq_ignore_ascii_case(tag));
    opens_with("<!doctype") || opens_with("<html")
}

#[test]
fn every_spelling_of_every_key_is_hidden() {
    let settings = "name = 'a'\nbase_url = 'http://a/v1?key=0123456789abcdef'\nheaders = { x = 'Token abc' }";
    let secrets = CallSecrets::of(&toml::from_str(settings).unwrap(), Some("sk/12+3456"));
    let text = r"xsk/12+3456x sk\/12+3456 sk%2F12%2B3456 0123456789abcdef abc abcd";
    assert_eq!(secrets.hide(text), "x[key]x [key] [key] [key] [key] abcd");
    assert!(secrets.hide(&format!("{}sk/12+3456", " ".repeat(MAX_MESSAGE_BYTES - 5))).ends_with("[key]"));
}
