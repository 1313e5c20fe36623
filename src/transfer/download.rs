//! Getting a file to import from its address.

use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::CONTENT_DISPOSITION;
use percent_encoding::percent_decode_str;
use regex::regex;
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::cast::{Fetcher, https_origin};
use crate::import::{ImportError, MAX_FILE_BYTES};
use crate::words::{Worded, phrase};

const DEADLINE: Duration = Duration::from_secs(3 * 60);

/// A file that is arriving.
pub struct Download {
    /// What its server or else its address calls it.
    pub filename: String,
    body: Incoming,
    received: usize,
    deadline: Instant,
}

impl Download {
    /// Asks for the file at an HTTPS address. Fails at once if that is announced as too large.
    pub async fn begin(fetcher: &Fetcher, address: &str) -> Result<Self, ImportError> {
        let url = Url::parse(address.trim()).ok().filter(|url| https_origin(url.as_str()).is_some());
        let mut url = url.ok_or_else(|| ImportError::Invalid(phrase!("download-not-https")))?;
        url.set_fragment(None);
        let (found_at, response) = fetcher.open(url.as_str()).await.map_err(failed)?;
        let disposition =
            response.headers().get(CONTENT_DISPOSITION).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let filename = filename_of(disposition.as_deref().unwrap_or_default(), &Url::parse(&found_at).unwrap_or(url));
        let body = response.into_body();
        if body.size_hint().lower() > MAX_FILE_BYTES as u64 {
            return Err(ImportError::file_too_large(MAX_FILE_BYTES));
        }
        Ok(Self { filename, body, received: 0, deadline: Instant::now() + DEADLINE })
    }

    /// Returns the next chunk, or `None` at the end. Fails if the address is that of a page, and not of a file.
    pub async fn next(&mut self) -> Result<Option<Bytes>, ImportError> {
        let too_slow = |_| failed(phrase!("download-too-slow", minutes = DEADLINE.as_secs() / 60));
        let Some(frame) = timeout_at(self.deadline, self.body.frame()).await.map_err(too_slow)? else {
            return Ok(None);
        };
        let chunk = frame.map_err(|_| failed(phrase!("fetch-cut-off")))?.into_data().unwrap_or_default();
        if self.received == 0 && infer::text::is_html(&chunk) {
            return Err(ImportError::Invalid(phrase!("download-is-a-page")));
        }
        self.received += chunk.len();
        if self.received > MAX_FILE_BYTES {
            return Err(ImportError::file_too_large(MAX_FILE_BYTES));
        }
        Ok(Some(chunk))
    }
}

fn failed(cause: impl Worded) -> ImportError {
    ImportError::Invalid(phrase!("download-failed", cause = cause))
}

fn filename_of(disposition: &str, url: &Url) -> String {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let encoded = regex!(r"(?i)filename\*\s*=\s*utf-8'[^']*'([^;\s]+)").captures(disposition);
    let plain = regex!(r#"(?i)filename\s*=\s*(?:"([^"]+)"|([^;"]+))"#).captures(disposition);
    let plain = plain.and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().trim().to_owned()));
    let in_address = || decoded(url.path_segments().and_then(|mut segments| segments.next_back()).unwrap_or_default());
    encoded.map(|found| decoded(&found[1])).or(plain).unwrap_or_else(in_address)
}

#[test]
fn a_file_is_named_by_its_server_or_else_by_its_address() {
    let url = Url::parse("https://cards.example/a/For%C3%AAt.json?token=1").unwrap();
    let named = |disposition| filename_of(disposition, &url);
    assert_eq!(named(""), "Forêt.json");
    assert_eq!(named(r#"attachment; filename="Old; Harbour.json""#), "Old; Harbour.json");
    assert_eq!(named("attachment; filename=a.json; filename*=UTF-8''%E6%B8%AF.json"), "港.json");
}
