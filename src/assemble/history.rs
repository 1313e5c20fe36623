//! The chat as the model gets it.

use std::sync::Arc;

use super::CompiledCast;
use super::wording::{self, Wording, WordingCache};
use crate::chat::{Extras, Node, Part, PromptMessage, SharedText, TurnRecord, WrittenLore, Zone};
use crate::content::{Cast, Names, Role};
use crate::state::Pass;
use crate::text::Vocabulary;

/// What a provider adds around each message.
pub const TOKENS_PER_MESSAGE: usize = 4;
/// A rough price for a picture.
const TOKENS_PER_ATTACHMENT: usize = 1_000;
/// A story that has only just begun, or is told in a few words, counts as having exchanges of this size.
const LEAST_EXCHANGE_TOKENS: usize = 200;
const SAMPLED_EXCHANGES: usize = 5;

/// One message of the history.
pub struct Line<'a> {
    pub node: &'a Node,
    pub wording: Arc<Wording>,
    /// The wording's text, unless it has been held back or shortened.
    pub text: SharedText,
    /// What `text` would be if the rules that are limited by depth were not held back.
    pub due_text: Option<SharedText>,
    /// Under `append`, the copies of lore that stand just before this message.
    pub lore: Vec<WrittenLore>,
    pub extras: Option<Arc<Extras>>,
    /// Whether the next turn will send another text.
    pub moves: bool,
}

/// Returns the pass's history as the prompt rules leave it.
pub fn lines<'a>(cast: &CompiledCast, pass: &mut Pass<'a>, record: &TurnRecord, cache: &WordingCache) -> Vec<Line<'a>> {
    let history = pass.expander().scene.history;
    let wordings = wording::of_history(&cast.game.rules, cast.steady_rules.as_ref(), pass.expander(), cache);
    let mut lines: Vec<_> = history.iter().zip(wordings).map(|(node, wording)| Line::new(node, wording)).collect();
    for line in lines.iter_mut().take(record.restored) {
        line.drop_attachments();
    }
    lines
}

/// Returns the median size of the latest exchanges, each a line and its reply. The greeting is none.
pub fn usual_exchange(lines: &[Line]) -> usize {
    let exchanges = lines.get(1..).unwrap_or_default().rchunks_exact(2).take(SAMPLED_EXCHANGES);
    let mut sizes: Vec<usize> = exchanges.map(|pair| pair.iter().map(|line| line.text.tokens()).sum()).collect();
    sizes.sort_unstable();
    sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0).max(LEAST_EXCHANGE_TOKENS)
}

impl<'a> Line<'a> {
    fn new(node: &'a Node, wording: Arc<Wording>) -> Self {
        let text = wording.text.clone();
        let extras = node.message.extras.clone();
        Self { node, text, due_text: None, lore: Vec::new(), extras, moves: wording.moves, wording }
    }

    /// Returns a message of the open call chain, which no rule touches.
    pub fn of_call_chain(node: &'a Node) -> Self {
        Self::new(node, Wording::unchanged(node).into())
    }

    fn drop_attachments(&mut self) {
        if let Some(extras) = self.extras.take_if(|extras| !extras.attachments.is_empty()) {
            self.extras = Extras { attachments: Vec::new(), ..Extras::clone(&extras) }.unless_empty();
        }
    }

    /// Returns who said it. Returns `None` for the narrator and for tools.
    pub fn speaker<'v>(&'v self, names: &'v Vocabulary) -> Option<&'v Arc<str>> {
        let own = self.node.speaker.as_ref();
        match self.node.message.role {
            Role::User => own.or(Some(&names.user)),
            Role::Assistant => own.or(Some(&names.character)),
            Role::System | Role::Tool => None,
        }
    }

    /// Returns its estimated size, with the lore before it.
    pub fn tokens(&self) -> usize {
        let lore: usize = self.lore.iter().map(|lore| lore.text.tokens()).sum();
        let size = |extras: &Extras| extras.attachments.len() * TOKENS_PER_ATTACHMENT + extras.call_tokens();
        TOKENS_PER_MESSAGE + self.text.tokens() + self.extras.as_deref().map_or(0, size) + lore
    }

    /// Returns the message to send. Returns `None` if the rules left nothing of it.
    pub fn to_message(&self, cast: &CompiledCast) -> Option<PromptMessage> {
        if self.text.is_empty() && self.extras.is_none() {
            return None;
        }
        let mut text = self.text.clone();
        let mut name = None;
        if let Some(speaker) = self.speaker(&cast.game.vocabulary) {
            if self.opens_with_name(cast.cast()) {
                text = format!("{speaker}: {text}").into();
            } else if cast.cast().preset.names == Names::InField {
                name = Some(field_name(speaker));
            }
        }
        Some(PromptMessage {
            role: self.node.message.role,
            name,
            speaker: None,
            parts: [Part { piece: self.wording.piece.clone(), zone: Zone::History, lead: "", text }].into(),
            extras: self.extras.clone(),
            moves: self.moves,
        })
    }

    /// Returns whether the model gets the speaker's name before the text.
    fn opens_with_name(&self, cast: &Cast) -> bool {
        let is_named = |role| self.node.message.role == role && self.node.speaker.is_some();
        // A site had put the name before the line, and the model gets it so.
        let was_labelled = cast.client_character.is_some() && is_named(Role::User);
        let names = cast.preset.names;
        was_labelled || names == Names::InContent || (names == Names::OfMembers && is_named(Role::Assistant))
    }
}

/// Returns a speaker as a message's `name`, in which providers accept only ASCII word characters.
fn field_name(speaker: &str) -> Arc<str> {
    let letters = speaker.chars().take(64).map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    letters.collect::<String>().into()
}
