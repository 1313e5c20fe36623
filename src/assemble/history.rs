//! The chat as the model gets it.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::CompiledCast;
use crate::chat::{Node, Origin, Part, PieceId, PromptMessage, Zone};
use crate::content::{Layout, Names, Role};
use crate::state::Pass;
use crate::text::{Passage, View, Vocabulary, estimate_tokens};

/// What a provider adds around each message, and a rough price for an image.
const TOKENS_PER_MESSAGE: usize = 4;
const TOKENS_PER_ATTACHMENT: usize = 1_000;

static NOT_FOR_THE_MODEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)\s*(?:<StatusPlaceHolderImpl\s*/>|<initvar>.*?</initvar>)").expect("a valid pattern")
});

pub struct Line<'a> {
    pub node: &'a Node,
    /// After the prompt rules.
    pub text: Arc<str>,
    pub moves: bool,
}

pub fn lines<'a>(cast: &CompiledCast, pass: &mut Pass<'a>) -> Vec<Line<'a>> {
    let history = pass.expander().scene.history;
    let hides_state = cast.layout() != Layout::Authored;
    let passage = |(index, node): (usize, &Arc<Node>)| {
        let text = &node.message.text;
        let may_hold_state = matches!(node.origin, Origin::Greeting(_)) || text.trim_end().ends_with("/>");
        let text = if hides_state && may_hold_state {
            NOT_FOR_THE_MODEL.replace_all(text, "").into()
        } else {
            Arc::clone(text)
        };
        Passage::new(text, node.message.role, Some(history.len() - 1 - index))
    };
    let mut passages: Vec<_> = history.iter().enumerate().map(passage).collect();
    cast.game.rules.apply(View::Prompt, &mut passages, pass.expander());
    history.iter().zip(passages).map(|(node, Passage { text, moves, .. })| Line { node, text, moves }).collect()
}

impl Line<'_> {
    pub fn speaker<'v>(&self, names: &'v Vocabulary) -> Option<&'v Arc<str>> {
        match self.node.message.role {
            Role::User => Some(&names.user),
            Role::Assistant => Some(&names.character),
            Role::System | Role::Tool => None,
        }
    }

    pub fn tokens(&self) -> usize {
        let attachments = self.node.message.extras.as_ref().map_or(0, |extras| extras.attachments.len());
        let lore: usize = self.node.lore.iter().map(|lore| estimate_tokens(&lore.text)).sum();
        TOKENS_PER_MESSAGE + estimate_tokens(&self.text) + attachments * TOKENS_PER_ATTACHMENT + lore
    }

    /// None if the rules left nothing of it.
    pub fn to_message(&self, cast: &CompiledCast) -> Option<PromptMessage> {
        let message = &self.node.message;
        (!self.text.is_empty() || message.extras.is_some()).then_some(())?;
        let (text, name) = match (cast.cast().preset.names, self.speaker(&cast.game.vocabulary)) {
            (Names::InContent, Some(speaker)) => (format!("{speaker}: {}", self.text).into(), None),
            (Names::InField, Some(speaker)) => (Arc::clone(&self.text), Some(field_name(speaker))),
            _ => (Arc::clone(&self.text), None),
        };
        let part = Part { piece: PieceId::message(self.node.id), zone: Zone::History, lead: "", text };
        Some(PromptMessage {
            role: message.role,
            name,
            speaker: None,
            parts: vec![part],
            extras: message.extras.clone(),
            moves: self.moves,
        })
    }
}

/// Providers accept only ASCII word characters in `name`.
fn field_name(speaker: &str) -> Arc<str> {
    speaker
        .chars()
        .take(64)
        .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })
        .collect::<String>()
        .into()
}
