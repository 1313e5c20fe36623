//! The only place where a picture's pixels are decoded.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader, Limits};

const MAX_DECODED_BYTES: u64 = 128 << 20;

/// Returns the picture as a JPEG that is at most `width` wide and twice as high, or `None` if it cannot be decoded.
pub fn thumbnail(picture: &[u8], width: u32) -> Option<Vec<u8>> {
    let whole = decode(picture)?;
    let width = width.clamp(1, whole.width());
    let small = whole.thumbnail(width, width.saturating_mul(2).min(whole.height()));
    encode(&small.into_rgb8().into(), ImageFormat::Jpeg)
}

/// Returns the picture as a PNG, or `None` if it cannot be decoded.
pub fn to_png(picture: &[u8]) -> Option<Vec<u8>> {
    encode(&decode(picture)?, ImageFormat::Png)
}

fn decode(picture: &[u8]) -> Option<DynamicImage> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?;
    reader.limits(limits);
    reader.decode().ok().filter(|image| image.width() > 0 && image.height() > 0)
}

fn encode(image: &DynamicImage, format: ImageFormat) -> Option<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).ok()?;
    Some(bytes.into_inner())
}
