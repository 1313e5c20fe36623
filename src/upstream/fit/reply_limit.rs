//! Choosing the one limit on a reply.

use std::num::NonZeroUsize;

use super::{Ceiling, Ceilings, WantedOptions, is_thinking, thinking};
use crate::chat::LimitField;
use crate::upstream::KnownModel;
use crate::wire::{self, BodyDraft, LEAST_STORY_TOKENS};
use crate::words::phrase;

/// The limit on a story that must have one and was given none. Nearly every model allows it.
const DEFAULT_STORY_TOKENS: usize = 8_192;

/// Sets the limit: the client's own, or else the story's with room to think, and at most each ceiling.
pub fn fit(draft: &mut BodyDraft, wanted: WantedOptions, model: &KnownModel, ceilings: &Ceilings) {
    let asked = draft.options.reply_limit.take().map(usize::from);
    let asked = asked.or_else(|| limit_with_room(draft, wanted, model, ceilings));
    if ceilings.binding.is_none() {
        if asked.is_none() {
            return;
        }
        if is_dropped(draft, draft.options.limit_field) {
            draft.note(wire::dropped_fields(&["max_tokens"], phrase!("dropped-by-host")));
            return;
        }
    }
    let mut limit = asked.unwrap_or(usize::MAX);
    if let Some(Ceiling { tokens, cause }) = ceilings.lowest().filter(|ceiling| ceiling.tokens < limit) {
        limit = tokens;
        draft.note(phrase!("adjusted-limit-lowered", limit = limit, why = cause));
    }
    if let Some((most, who)) = model.rules.last_with_who(|rule| rule.max_reply_tokens).filter(|(most, _)| *most < limit)
    {
        limit = most;
        draft.note(phrase!("adjusted-lowered", name = "max_tokens", most = limit, who = who));
    }
    draft.options.reply_limit = NonZeroUsize::new(limit.max(1));
    choose_field(draft, model, ceilings);
}

/// Returns the limit of a call whose client set none, if it is to have one.
fn limit_with_room(
    draft: &mut BodyDraft,
    wanted: WantedOptions,
    model: &KnownModel,
    ceilings: &Ceilings,
) -> Option<usize> {
    let given = wanted.story_tokens();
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
        draft.note(phrase!("adjusted-limit-raised", from = story, to = limit));
    }
    Some(limit)
}

/// Chooses the limit's name. A binding one never goes by the client's choice, since some servers ignore the newer name.
fn choose_field(draft: &mut BodyDraft, model: &KnownModel, ceilings: &Ceilings) {
    if let Some((field, _)) = model.rules.last_with_who(|rule| rule.limit_field) {
        draft.options.limit_field = field;
    } else if ceilings.binding.is_some() {
        let refuses_older = is_dropped(draft, LimitField::MaxTokens);
        draft.options.limit_field = if refuses_older { LimitField::MaxCompletionTokens } else { LimitField::MaxTokens };
    }
}

fn is_dropped(draft: &BodyDraft, field: LimitField) -> bool {
    draft.config.drop_fields.0.iter().any(|name| name == field.as_str())
}
