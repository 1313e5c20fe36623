//! Choosing the one limit on a reply.

use std::num::NonZeroUsize;

use super::{WantedOptions, is_thinking, thinking};
use crate::chat::LimitField;
use crate::content::Preset;
use crate::upstream::KnownModel;
use crate::wire::{self, BodyDraft, LEAST_STORY_TOKENS};

/// The limit on a story that must have one and was given none. Every current model allows it.
const DEFAULT_STORY_TOKENS: usize = 8_192;

/// The most tokens that a reply may take, for some reason.
#[derive(Debug, Clone, Copy)]
pub struct Ceiling {
    pub tokens: usize,
    /// Ends a sentence of the inspector.
    pub why: &'static str,
}

/// What bounds a reply, besides its model.
#[derive(Debug, Default, Clone, Copy)]
pub struct Ceilings {
    /// What the prompt leaves of the context. It lowers a limit, and adds none.
    pub context: Option<Ceiling>,
    /// What a player or a balance allows. With one, the call always has a limit.
    pub binding: Option<Ceiling>,
    /// Whether a call that has no limit gets the default one, and not `binding` itself.
    pub prefers_default: bool,
}

impl Ceilings {
    /// Returns the lower of the two.
    pub fn lowest(&self) -> Option<Ceiling> {
        self.context.into_iter().chain(self.binding).min_by_key(|ceiling| ceiling.tokens)
    }
}

/// Sets the limit: the client's own, or else the story's with room to think, and at most each ceiling.
pub fn fit(draft: &mut BodyDraft, wanted: WantedOptions, model: &KnownModel, ceilings: &Ceilings) {
    let asked = draft.options.reply_limit.map(usize::from);
    let mut limit = asked.or_else(|| limit_with_room(draft, wanted, model, ceilings));
    if ceilings.binding.is_none() && is_dropped(draft, draft.options.limit_field) && limit.take().is_some() {
        draft.note("dropped the reply's limit: listed in `drop_fields`");
    }
    choose_field(draft, model, ceilings);
    let Some(mut limit) = limit.or(ceilings.binding.map(|ceiling| ceiling.tokens)) else {
        draft.options.reply_limit = None;
        return;
    };
    if let Some(Ceiling { tokens, why }) = ceilings.lowest().filter(|ceiling| ceiling.tokens < limit) {
        limit = tokens;
        draft.note(&format!("lowered `max_tokens` to {limit}, {why}"));
    }
    if let Some((most, who)) = model.rules.ruling(|rule| rule.max_reply_tokens).filter(|(most, _)| *most < limit) {
        limit = most;
        draft.note(&format!("lowered `max_tokens` to {limit}, the most for {who}"));
    }
    draft.options.reply_limit = NonZeroUsize::new(limit.max(1));
}

/// Returns the limit of a call whose client set none, if it is to have one.
fn limit_with_room(
    draft: &mut BodyDraft,
    wanted: WantedOptions,
    model: &KnownModel,
    ceilings: &Ceilings,
) -> Option<usize> {
    let given = wanted.answer_tokens.or(wanted.preset.and_then(Preset::reply_tokens));
    let needs_one = match ceilings.binding {
        Some(_) => ceilings.prefers_default,
        None => wire::protocol(draft.config.dialect).needs_reply_limit(),
    };
    let story = given.or(needs_one.then_some(DEFAULT_STORY_TOKENS))?;
    if !is_thinking(draft) && !model.thinks_unasked() {
        return Some(story);
    }
    let limit = story.max(LEAST_STORY_TOKENS).saturating_add(thinking::room(draft));
    if given.is_some() {
        draft.note(&format!("raised `max_tokens` from {story} to {limit}, since thinking counts within it"));
    }
    Some(limit)
}

/// Chooses the limit's name. A binding one never goes by the client's choice, since some servers ignore the newer name.
fn choose_field(draft: &mut BodyDraft, model: &KnownModel, ceilings: &Ceilings) {
    if let Some((field, _)) = model.rules.ruling(|rule| rule.limit_field) {
        draft.options.limit_field = field;
    } else if ceilings.binding.is_some() {
        let refuses_older = is_dropped(draft, LimitField::MaxTokens);
        draft.options.limit_field = if refuses_older { LimitField::MaxCompletionTokens } else { LimitField::MaxTokens };
    }
}

fn is_dropped(draft: &BodyDraft, field: LimitField) -> bool {
    draft.config.drop_fields.0.iter().any(|name| name == field.as_str())
}
