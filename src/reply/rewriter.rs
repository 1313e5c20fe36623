//! Applying the client's rules to the held blocks of one text, within limits for all of them together.

use std::time::Duration;

use super::blocks::without_hidden;
use super::disarm_embeds;
use super::filter::{StretchKind, stretches};
use super::tags::HeldTags;
use crate::content::Role;
use crate::sandbox::CpuBudget;
use crate::text::{Expander, Passage, Rules, View};

/// Each rule has limits of its own on one block, but a rule for a common letter makes thousands of blocks.
const CPU_TIME: Duration = Duration::from_secs(2);
const MAX_GROWTH_BYTES: usize = 4 << 20;

/// Rewrites the blocks of one text. Once that has taken too long or added too much, the rest stay as they are.
#[derive(Clone)]
pub struct BlockRewriter {
    views: &'static [View],
    time_left: Duration,
    growth_left: usize,
}

impl BlockRewriter {
    /// Returns one for a text that a model is writing.
    pub fn for_reply() -> Self {
        Self { views: &[View::Stored, View::Display], time_left: CPU_TIME, growth_left: MAX_GROWTH_BYTES }
    }

    /// Returns one for a text that has had the rules for stored text already.
    fn for_stored_text() -> Self {
        Self { views: &[View::Display], ..Self::for_reply() }
    }

    /// Returns what the rules make of a block, less any hidden block inside it.
    pub fn rewrite(&mut self, block: &str, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
        let written = if block.contains('<') { without_hidden(block, tags) } else { block.into() };
        if self.time_left.is_zero() {
            return written;
        }
        let budget = CpuBudget::of(self.time_left);
        let mut passages = [Passage::new(written.as_str().into(), Role::Assistant, Some(0))];
        let of_views = self.views.iter().flat_map(|view| rules.of_view(*view));
        for rule in of_views.filter(|rule| tags.rules.contains(&rule.id)) {
            rule.apply(&mut passages, expander);
            if passages[0].text.len() > written.len() + self.growth_left || budget.is_spent() {
                tracing::warn!("a card's rules take too long or add too much, so the rest of a text goes without them");
                self.time_left = Duration::ZERO;
                return written;
            }
        }
        let [Passage { text, .. }] = passages;
        self.time_left = budget.left();
        self.growth_left -= text.len().saturating_sub(written.len());
        text.to_string()
    }
}

/// Returns the client's copy of a stored text.
pub fn client_copy(text: &str, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let mut rewriter = BlockRewriter::for_stored_text();
    let mut shown = String::new();
    for (kind, text) in stretches(text, tags) {
        match kind {
            StretchKind::Prose => shown.push_str(text),
            StretchKind::Rewritten => shown.push_str(&rewriter.rewrite(text, tags, rules, expander)),
            StretchKind::Hidden => {}
        }
    }
    disarm_embeds(&shown)
}

#[test]
fn rules_add_only_so_much_to_one_text() {
    use crate::chat::{Moment, State};
    use crate::text::{Scene, Vocabulary};

    let rules = super::display_rules(&[("/e/g", &"x".repeat(1 << 20))]);
    let vocabulary = Vocabulary::default();
    let mut expander = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &State::default());
    let shown = client_copy(&"e".repeat(1_000), &HeldTags::for_game(&rules), &rules, &mut expander);
    assert_eq!(shown.len(), (4 << 20) + 996);
}
