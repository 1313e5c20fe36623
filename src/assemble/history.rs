//! The chat as the model gets it.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use regex::Regex;

use super::CompiledCast;
use crate::chat::{
    Carryover, Edition, Extras, Node, NodeOrigin, Part, PieceId, PromptMessage, TurnRecord, WrittenLore, Zone,
};
use crate::content::{Layout, Names, Role};
use crate::state::Pass;
use crate::text::{Passage, View, Vocabulary, estimate_tokens};

/// What a provider adds around each message.
pub const TOKENS_PER_MESSAGE: usize = 4;
/// A rough price for a picture.
const TOKENS_PER_ATTACHMENT: usize = 1_000;

static END_OF_REASONING: LazyLock<Finder> = LazyLock::new(|| Finder::new("</think>"));
static NOT_FOR_THE_MODEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)\s*(?:<StatusPlaceHolderImpl\s*/>|<initvar>.*?</initvar>)").expect("a valid pattern")
});

/// One message of the history.
pub struct Line<'a> {
    pub node: &'a Node,
    /// Before the prompt rules.
    pub source: Arc<str>,
    /// After the prompt rules.
    pub text: Arc<str>,
    /// What `text` would be if the rules that are limited by depth were not held back.
    pub due_text: Option<Arc<str>>,
    /// Written just before this message.
    pub lore: &'a [WrittenLore],
    pub extras: Option<Arc<Extras>>,
    /// The estimated size of `extras`.
    extra_tokens: usize,
    /// Whether the next turn will send another text.
    pub moves: bool,
}

/// The pass's history, through the prompt rules.
pub fn lines<'a>(
    cast: &CompiledCast,
    pass: &mut Pass<'a>,
    record: &TurnRecord,
    carryover: &mut Carryover,
) -> Vec<Line<'a>> {
    let history = pass.expander().scene.history;
    let mut lines: Vec<_> = history.iter().map(|node| Line::new(node, cast.layout(), record.edition)).collect();
    for line in lines.iter_mut().take(record.restored) {
        line.drop_attachments();
    }
    carryover.dropped_lore = carryover.dropped_lore.min(lines.len());
    for line in &mut lines[..carryover.dropped_lore] {
        line.lore = &[];
    }
    if cast.game.rules.of_view(View::Prompt).next().is_none() {
        return lines;
    }
    let depths = (0..lines.len()).rev();
    let mut passages: Vec<_> = lines.iter().zip(depths).map(|(line, depth)| line.at_depth(depth)).collect();
    cast.game.rules.apply(View::Prompt, &mut passages, pass.expander());
    for (line, passage) in lines.iter_mut().zip(passages) {
        line.text = passage.text;
        line.moves = passage.moves;
    }
    lines
}

/// The estimated size of a message's tool calls, with the reasoning that goes back with them.
pub fn call_tokens(extras: &Extras) -> usize {
    let calls = extras.calls.iter().map(|call| estimate_tokens(&call.name) + estimate_tokens(&call.arguments));
    calls.sum::<usize>() + estimate_tokens(&extras.reasoning)
}

impl<'a> Line<'a> {
    fn new(node: &'a Node, layout: Layout, edition: Edition) -> Self {
        let mut text = Arc::clone(&node.message.text);
        // Format 1 stored a model's reasoning as part of its reply.
        let may_hold_reasoning =
            node.message.role == Role::Assistant && !matches!(node.origin, NodeOrigin::Greeting(_));
        if may_hold_reasoning
            && edition == Edition::Current
            && let Some(at) = END_OF_REASONING.find(text.as_bytes())
        {
            text = Arc::from(text[at + END_OF_REASONING.needle().len()..].trim_start());
        }
        let may_hold_state = matches!(node.origin, NodeOrigin::Greeting(_)) || text.trim_end().ends_with("/>");
        if may_hold_state && layout != Layout::Authored {
            text = NOT_FOR_THE_MODEL.replace_all(&text, "").into();
        }
        let mut line = Self { source: Arc::clone(&text), text, lore: &node.lore, ..Self::of_call_chain(node) };
        if edition == Edition::First {
            line.extra_tokens = node.message.attachments().len() * TOKENS_PER_ATTACHMENT;
        }
        line
    }

    /// A message of the open call chain, which no rule touches.
    pub fn of_call_chain(node: &'a Node) -> Self {
        let message = &node.message;
        Self {
            node,
            source: Arc::clone(&message.text),
            text: Arc::clone(&message.text),
            due_text: None,
            lore: &[],
            extras: message.extras.clone(),
            extra_tokens: message.attachments().len() * TOKENS_PER_ATTACHMENT
                + message.extras.as_deref().map_or(0, call_tokens),
            moves: false,
        }
    }

    fn drop_attachments(&mut self) {
        if let Some(extras) = self.extras.take_if(|extras| !extras.attachments.is_empty()) {
            self.extra_tokens -= extras.attachments.len() * TOKENS_PER_ATTACHMENT;
            self.extras = Extras { attachments: Vec::new(), ..Extras::clone(&extras) }.unless_empty();
        }
    }

    /// The message for the prompt rules to work on, as if this many messages followed it.
    pub fn at_depth(&self, depth: usize) -> Passage {
        Passage::new(Arc::clone(&self.source), self.node.message.role, Some(depth))
    }

    /// Who said it. None for the narrator and for tools.
    pub fn speaker<'v>(&self, names: &'v Vocabulary) -> Option<&'v Arc<str>>
    where
        'a: 'v,
    {
        let own = self.node.speaker.as_ref();
        match self.node.message.role {
            Role::User => own.or(Some(&names.user)),
            Role::Assistant => own.or(Some(&names.character)),
            Role::System | Role::Tool => None,
        }
    }

    /// Its estimated size, with the lore before it.
    pub fn tokens(&self) -> usize {
        TOKENS_PER_MESSAGE + estimate_tokens(&self.text) + self.extra_tokens + self.lore_tokens()
    }

    /// The estimated size of the lore before it.
    pub fn lore_tokens(&self) -> usize {
        self.lore.iter().map(|lore| estimate_tokens(&lore.text)).sum()
    }

    /// The message to send. None if the rules left nothing of it.
    pub fn to_message(&self, cast: &CompiledCast) -> Option<PromptMessage> {
        if self.text.is_empty() && self.extras.is_none() {
            return None;
        }
        let mut text = Arc::clone(&self.text);
        let mut name = None;
        let is_member = self.node.message.role == Role::Assistant && self.node.speaker.is_some();
        match (cast.cast().preset.names, self.speaker(&cast.game.vocabulary)) {
            (Names::OfMembers, Some(speaker)) if is_member => text = format!("{speaker}: {text}").into(),
            (Names::InContent, Some(speaker)) => text = format!("{speaker}: {text}").into(),
            (Names::InField, Some(speaker)) => name = Some(field_name(speaker)),
            _ => {}
        }
        Some(PromptMessage {
            role: self.node.message.role,
            name,
            speaker: None,
            parts: vec![Part { piece: PieceId::message(self.node.id), zone: Zone::History, lead: "", text }],
            extras: self.extras.clone(),
            moves: self.moves,
        })
    }
}

/// Providers accept only ASCII word characters in `name`.
fn field_name(speaker: &str) -> Arc<str> {
    let letters = speaker.chars().take(64).map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    letters.collect::<String>().into()
}
