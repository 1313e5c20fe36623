//! What a definition may be wrapped in: a picture, an archive or YAML.

pub mod archive;
mod pixels;
pub mod png;
mod webp;

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::foreign::{backyard, yaml};
use super::{Companion, ImportError, Report, Result};
use crate::words::phrase;
pub use archive::{check_assets, count_entries, read_asset};
pub use pixels::{icon, thumbnail, to_png};

/// The base64 that pictures hold their cards in, which writers pad or not.
pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
const RISU_MODULE_MAGIC: [u8; 2] = [111, 0];

/// The format of an uploaded file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FileContainer)]
pub enum Container {
    Json,
    Yaml,
    Png,
    Webp,
    Charx,
    Byaf,
}

impl Container {
    /// Returns whether such a file holds nothing but text.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Json | Self::Yaml)
    }

    /// Returns whether such a file is itself a picture.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Webp)
    }

    /// Returns the extension of such a file, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Png => "png",
            Self::Webp => "webp",
            Self::Charx => "charx",
            Self::Byaf => "byaf",
        }
    }

    /// Returns whether such a file is a ZIP archive, with its pictures as entries.
    pub fn is_archive(self) -> bool {
        matches!(self, Self::Charx | Self::Byaf)
    }
}

/// The JSON inside a file.
pub struct UnpackedFile<'a> {
    pub container: Container,
    pub definition: Cow<'a, [u8]>,
    pub companions: Vec<Companion>,
}

/// Finds the definition in a file of any format.
pub fn unpack<'a>(bytes: &'a [u8], report: &mut Report) -> Result<UnpackedFile<'a>> {
    if bytes.starts_with(&RISU_MODULE_MAGIC) {
        return Err(ImportError::Invalid(phrase!("import-risum")));
    }
    let alone = |container, definition| Ok(UnpackedFile { container, definition, companions: Vec::new() });
    let Some(found) = infer::get(bytes).filter(|found| found.matcher_type() != infer::MatcherType::Text) else {
        return match yaml::to_json(bytes)? {
            Some(definition) => alone(Container::Yaml, definition.into()),
            None => alone(Container::Json, bytes.into()),
        };
    };
    match found.extension() {
        "png" => alone(Container::Png, png::read_definition(bytes, report)?.into()),
        "webp" => alone(Container::Webp, webp::read_definition(bytes)?.into()),
        _ if bytes.starts_with(b"PK") || archive::follows_picture(bytes) => {
            let mut archive = archive::open_within_limits(bytes)?;
            if backyard::is_backyard(&archive) {
                return backyard::unpack(&mut archive, report);
            }
            alone(Container::Charx, archive::read_definition(&mut archive, report)?.into())
        }
        extension if found.matcher_type() == infer::MatcherType::Image => Err(no_card(&extension.to_uppercase())),
        other => Err(ImportError::Invalid(phrase!("import-other-format", extension = other))),
    }
}

/// Returns the media type of an image, or `None` unless browsers show it without running anything.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    let known = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/avif"];
    infer::get(bytes).map(|found| found.mime_type()).filter(|found| known.contains(found))
}

fn no_card(format: &str) -> ImportError {
    ImportError::Invalid(phrase!("import-picture-without-card", format = format))
}

/// Decodes a picture's card, which is base64 or sometimes plain JSON.
fn decode_payload(payload: &str) -> Result<Vec<u8>> {
    if payload.trim_start().starts_with('{') {
        return Ok(payload.into());
    }
    let compact: Vec<u8> = payload.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let damaged = |_| ImportError::Invalid(phrase!("import-bad-base64"));
    BASE64.decode(compact).map_err(damaged)
}
