//! Hiding the tagged blocks of a text that is already whole.

use super::filter::{StretchKind, stretches};
use super::tags::HeldTags;
use crate::content::Cast;
use crate::text::Rules;

/// Returns a whole text without its update blocks and placeholders.
pub(super) fn without_hidden(text: &str, tags: &HeldTags) -> String {
    let stretches = stretches(text, &tags.hidden());
    stretches.into_iter().filter(|(kind, _)| *kind != StretchKind::Hidden).map(|(_, text)| text).collect()
}

/// Returns a whole text without its update blocks. Placeholders stay.
pub fn without_updates(text: &str, tags: &HeldTags) -> String {
    without_hidden(text, &tags.updates())
}

/// Returns a stored text without its hidden blocks, for a list of Sessions, where the cast is not at hand.
pub fn teaser(text: &str) -> String {
    without_hidden(text, &HeldTags::for_game(&Rules::new(&Cast::default()))).trim().into()
}

/// Returns the update blocks and placeholders of a whole text.
pub(super) fn hidden_blocks<'t>(text: &'t str, tags: &HeldTags) -> impl Iterator<Item = &'t str> + use<'t> {
    stretches(text, &tags.hidden()).into_iter().filter(|(kind, _)| *kind == StretchKind::Hidden).map(|(_, text)| text)
}
