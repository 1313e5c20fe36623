//! The two cards that come with the program.

use serde_json::Value;

use super::{ImportedItem, UploadOptions};
use crate::import::{CardFormat, Container, export_card};
use crate::library::{Library, Result};

/// A file's name, its card and its portrait.
const SAMPLES: [(&str, &str, &[u8]); 2] = [
    (
        "ferry-of-ash.png",
        include_str!("../../../samples/ferry-of-ash.json"),
        include_bytes!("../../../samples/portraits/ferry-of-ash.png"),
    ),
    ("odile.png", include_str!("../../../samples/odile.json"), include_bytes!("../../../samples/portraits/odile.png")),
];

impl Library {
    /// Adds the sample cards, each as a PNG with its portrait.
    pub async fn add_samples(&self) -> Result<Vec<ImportedItem>> {
        let mut items = Vec::new();
        for (filename, json, portrait) in SAMPLES {
            let card: Value = serde_json::from_str(json).expect("a sample is JSON");
            let name = card["data"]["name"].as_str().expect("a sample has a name");
            let file = export_card(&card, name, (Container::Png, portrait), Some(portrait), CardFormat::Png)?;
            items
                .push(self.add(&file, &UploadOptions { filename: filename.into(), ..UploadOptions::default() }).await?);
        }
        Ok(items)
    }
}
