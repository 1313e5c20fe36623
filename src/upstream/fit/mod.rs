//! Fitting a call's options to its model: the client's over the preset's, less what the model is known to refuse.

mod ceilings;
mod reply_limit;
#[cfg(test)]
mod tests;
mod thinking;

use serde_json::Value;

use super::KnownModel;
use super::rules::{ModelRule, ModelRules};
use crate::chat::{LimitField, Options};
use crate::config::UpstreamConfig;
use crate::content::Preset;
use crate::wire::{BodyDraft, dropped_fields};
use crate::words::{Phrase, phrase};
pub use ceilings::{Ceiling, CeilingCause, Ceilings};
pub use thinking::is_thinking;

const TOOL_FIELDS: [&str; 5] = ["tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"];

/// The options that a call is asked to have, before any model has had a say.
#[derive(Clone, Copy)]
pub struct WantedOptions<'a> {
    /// The client's, or the proxy's own for a call that it makes by itself.
    pub options: &'a Options,
    /// Its values apply where `options` has none.
    pub preset: Option<&'a Preset>,
    /// The proxy's own limit on the answer. Like a preset's, it leaves thinking out.
    pub answer_tokens: Option<usize>,
    pub allows_tools: bool,
}

impl<'a> WantedOptions<'a> {
    /// Returns these options, with nothing under them.
    pub fn only(options: &'a Options) -> Self {
        Self { options, preset: None, answer_tokens: None, allows_tools: true }
    }

    /// Returns the proxy's or the preset's limit, which leaves thinking out.
    pub fn story_tokens(self) -> Option<usize> {
        self.answer_tokens.or(self.preset.and_then(Preset::reply_tokens))
    }
}

/// Returns a call with the options that its model accepts, and a limit on its reply that is under all `ceilings`.
pub fn fit<'a>(
    wanted: WantedOptions,
    config: &'a UpstreamConfig,
    model: &'a KnownModel,
    ceilings: &Ceilings,
) -> BodyDraft<'a> {
    let traits = model.rules.traits(config);
    let mut draft =
        BodyDraft { config, model: &model.name, traits, options: wanted.options.clone(), adjustments: Vec::new() };
    if let Some(preset) = wanted.preset {
        add_sampling(&mut draft.options, preset);
        thinking::add_from_preset(&mut draft, preset, &model.rules);
    }
    if !wanted.allows_tools {
        for name in TOOL_FIELDS {
            draft.options.remove(name);
        }
    }
    remove(&mut draft, &config.drop_fields.0, phrase!("dropped-by-host"));
    thinking::fit(&mut draft, &model.rules, ceilings);
    apply_rules(&mut draft, &model.rules);
    if is_thinking(&draft) {
        apply_rules(&mut draft, &model.rules_while_thinking);
    }
    reply_limit::fit(&mut draft, wanted, model, ceilings);
    draft
}

/// Sets each of a preset's fields that the client left unset, but for its limit and its effort.
fn add_sampling(options: &mut Options, preset: &Preset) {
    for (name, value) in &preset.sampling {
        if !options.has(name) && LimitField::named(name).is_none() && name != thinking::EFFORT {
            options.set(name, value);
        }
    }
}

fn apply_rules(draft: &mut BodyDraft, rules: &ModelRules) {
    draft.traits = rules.traits(draft.config);
    for rule in rules.iter() {
        apply_rule(draft, rule);
    }
    let is_forced = draft.options.tool_choice.as_ref().is_some_and(|choice| choice == "required" || choice.is_object());
    if is_forced && let Some((true, who)) = rules.last_with_who(|rule| rule.refuses_forced_calls) {
        draft.options.set("tool_choice", "auto");
        draft.note(phrase!("adjusted-tool-choice", who = who));
    }
}

fn apply_rule(draft: &mut BodyDraft, rule: &ModelRule) {
    let who = &rule.who;
    for (old, new) in &rule.rename {
        let value = draft.options.get::<Value>(old);
        draft.options.remove(old);
        if let Some(value) = value
            && !draft.options.has(new)
        {
            draft.options.set(new, value);
            draft.note(phrase!("adjusted-renamed", old = old, new = new, who = who));
        }
    }
    let refused: Vec<_> = draft.options.names().filter(|name| !rule.allows(name)).map(str::to_owned).collect();
    remove(draft, &refused, phrase!("dropped-refused", who = who));
    if let Some([first, second]) = &rule.either {
        let extra_body = &draft.config.extra_body.0;
        let (kept, dropped) = if extra_body.contains_key(second) { (second, first) } else { (first, second) };
        if extra_body.contains_key(kept) || draft.options.has(kept) {
            remove(draft, &[dropped], phrase!("dropped-together", other = kept, who = who));
        }
    }
    for (name, most) in &rule.at_most {
        if draft.options.get::<f64>(name).is_some_and(|value| value > *most) {
            draft.options.set(name, most);
            draft.note(phrase!("adjusted-lowered", name = name, most = most.to_string(), who = who));
        }
    }
}

/// Removes fields, and tells the inspector of those that were set.
pub fn remove(draft: &mut BodyDraft, names: &[impl AsRef<str>], reason: Phrase) {
    let were_set: Vec<_> = names.iter().filter(|name| draft.options.has(name.as_ref())).collect();
    for name in names {
        draft.options.remove(name.as_ref());
    }
    if !were_set.is_empty() {
        draft.note(dropped_fields(&were_set, reason));
    }
}
