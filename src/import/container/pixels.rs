//! The only place where a picture's pixels are decoded.

use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage};

/// A phone's photo of 64 megapixels fits.
const MAX_DECODED_BYTES: u64 = 192 << 20;

/// Returns the picture at most `width` wide and twice as high, or `None` if it cannot be decoded.
///
/// It is a JPEG, unless some of it is transparent.
pub fn thumbnail(picture: &[u8], width: u32) -> Option<Vec<u8>> {
    let (whole, orientation) = decode(picture)?;
    let (mut across, mut down) = (width.max(1), width.max(1).saturating_mul(2));
    if lies_on_its_side(orientation) {
        std::mem::swap(&mut across, &mut down);
    }
    // Turning it only once it is small saves a second copy of a photo.
    let mut small = whole.thumbnail(across.min(whole.width()), down.min(whole.height()));
    small.apply_orientation(orientation);
    let small = small.into_rgba8();
    if small.pixels().any(|pixel| pixel[3] < u8::MAX) {
        return encode(&small.into(), ImageFormat::Png);
    }
    encode(&DynamicImage::from(small).into_rgb8().into(), ImageFormat::Jpeg)
}

/// Returns a square PNG of the top of a portrait, where its face is. With none that can be decoded, it shows a spotlight.
pub fn icon(portrait: Option<&[u8]>, size: u32) -> Option<Vec<u8>> {
    let Some((mut whole, orientation)) = portrait.and_then(decode) else {
        return encode(&spotlight(size).into(), ImageFormat::Png);
    };
    whole.apply_orientation(orientation);
    let side = whole.width().min(whole.height());
    let square = whole.crop_imm((whole.width() - side) / 2, 0, side, side);
    encode(&square.resize_exact(size, size, FilterType::Triangle), ImageFormat::Png)
}

fn spotlight(size: u32) -> RgbImage {
    const DARK: [f32; 3] = [91.0, 63.0, 181.0];
    const LIGHT: [f32; 3] = [246.0, 243.0, 238.0];
    let middle = size as f32 / 2.0;
    RgbImage::from_fn(size, size, |x, y| {
        let from_middle = (x as f32 - middle).hypot(y as f32 - middle) / middle;
        let light = ((0.6 - from_middle) * 5.0).clamp(0.0, 1.0);
        [0, 1, 2].map(|channel| (DARK[channel] + (LIGHT[channel] - DARK[channel]) * light) as u8).into()
    })
}

/// Returns the picture upright as a PNG, or `None` if it cannot be decoded.
pub fn to_png(picture: &[u8]) -> Option<Vec<u8>> {
    let (mut image, orientation) = decode(picture)?;
    image.apply_orientation(orientation);
    encode(&image, ImageFormat::Png)
}

/// Returns the pixels as they are stored, and how a camera says that they are to be turned.
fn decode(picture: &[u8]) -> Option<(DynamicImage, Orientation)> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?;
    reader.limits(limits);
    let mut decoder = reader.into_decoder().ok().filter(|decoder| decoder.total_bytes() <= MAX_DECODED_BYTES)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = DynamicImage::from_decoder(decoder).ok().filter(|image| image.width() > 0 && image.height() > 0)?;
    Some((image, orientation))
}

fn lies_on_its_side(orientation: Orientation) -> bool {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}

fn encode(image: &DynamicImage, format: ImageFormat) -> Option<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).ok()?;
    Some(bytes.into_inner())
}
