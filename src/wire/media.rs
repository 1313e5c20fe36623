//! Attachments as the native APIs take them: bytes with a media type, or a link.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::chat::Attachment;

/// Enough Base64 to hold any format's signature.
const SIGNATURE_CHARACTERS: usize = 64;
/// What a model is given in place of an attachment that its API cannot take.
pub const PLACEHOLDER: &str = "[An attachment that cannot be shown.]";

/// An attachment's content. `data` is Base64.
pub enum Media<'a> {
    Inline { kind: &'a str, data: &'a str },
    Link(&'a str),
}

impl<'a> Media<'a> {
    /// Returns an attachment's content, or `None` if it holds neither bytes nor a link.
    pub fn of(attachment: &'a Attachment) -> Option<Self> {
        let part = match attachment {
            Attachment::Picture { url, .. } => return Self::of_url(url),
            Attachment::Other(part) => &part.0,
        };
        if let Some(file) = part.get("file") {
            return Self::of_url(file["file_data"].as_str()?);
        }
        let data = part.get("input_audio")?["data"].as_str()?;
        Some(Self::Inline { kind: sniff_kind(data)?, data })
    }

    fn of_url(url: &'a str) -> Option<Self> {
        let Some(inline) = url.strip_prefix("data:") else { return Some(Self::Link(url)) };
        let (label, data) = inline.split_once(";base64,")?;
        Some(Self::Inline { kind: sniff_kind(data).or(label.split(';').next())?, data })
    }
}

/// Returns the media type that Base64 data shows. Clients call every picture a JPEG, and Claude checks.
fn sniff_kind(data: &str) -> Option<&'static str> {
    let opening = STANDARD.decode(data.get(..SIGNATURE_CHARACTERS).unwrap_or(data)).ok()?;
    match infer::get(&opening)?.mime_type() {
        "audio/x-wav" => Some("audio/wav"),
        kind => Some(kind),
    }
}
