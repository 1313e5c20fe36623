//! What a prompt has in the proxy's own tags, which a reply could echo.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::CompiledCast;
use super::own_text::OwnTag;
use crate::chat::{PieceId, Prompt};
use crate::content::Layout;

/// What a prompt has in our tags, by which an echo of it is known.
#[derive(Debug)]
pub struct TaggedText {
    pub tag: OwnTag,
    line_hashes: HashSet<u64>,
}

impl TaggedText {
    /// Returns what stands in our tags in a prompt of this cast. Returns `None` if it neither has nor explains them.
    pub fn of(prompt: &Prompt, cast: &CompiledCast) -> Option<Self> {
        let own_tag = PieceId::own_tag();
        let mut line_hashes = HashSet::new();
        let mut is_inside = false;
        for part in prompt.messages.iter().flat_map(|message| &message.parts) {
            if part.piece == own_tag {
                is_inside = !is_inside;
            } else if is_inside {
                // A real update begins like the example in our guidance.
                let lines = part.text.lines().filter(|line| !line.contains("UpdateVariable>"));
                line_hashes.extend(lines.map(|line| xxh3_64(line.trim().as_bytes())));
            }
        }
        let is_known_to_model = cast.layout() != Layout::Authored || !line_hashes.is_empty();
        is_known_to_model.then_some(Self { tag: cast.own_tag, line_hashes })
    }

    /// Returns whether the prompt has this line in our tags.
    pub fn has_line(&self, line: &str) -> bool {
        self.line_hashes.contains(&xxh3_64(line.trim().as_bytes()))
    }
}
