//! Hiding and rewriting the tagged blocks of a text that is already whole.

use super::disarm_embeds;
use super::filter::{StretchKind, stretches};
use super::tags::HeldTags;
use crate::content::{Cast, Role};
use crate::text::{Expander, Passage, Rules, View};

/// Applies the client's rules to one held block of a model's text, less any hidden block inside it.
pub fn rewrite_block(block: &str, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    rewrite(block, &[View::Stored, View::Display], tags, rules, expander)
}

fn rewrite(block: &str, views: &[View], tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let mut passages = [Passage::new(without_hidden(block, tags).into(), Role::Assistant, Some(0))];
    for rule in views.iter().flat_map(|view| rules.of_view(*view)).filter(|rule| tags.rules.contains(&rule.id)) {
        rule.apply(&mut passages, expander);
    }
    passages[0].text.to_string()
}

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

/// Returns the client's copy of a stored text, which has had the rules for stored text already.
pub fn client_copy(text: &str, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let mut shown = String::new();
    for (kind, text) in stretches(text, tags) {
        match kind {
            StretchKind::Prose => shown.push_str(text),
            StretchKind::Rewritten => shown.push_str(&rewrite(text, &[View::Display], tags, rules, expander)),
            StretchKind::Hidden => {}
        }
    }
    disarm_embeds(&shown)
}
