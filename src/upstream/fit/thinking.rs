//! Whether a model thinks in a call, and how much.

use serde_json::{Value, json};

use super::{Ceilings, TOOL_FIELDS, remove};
use crate::content::Preset;
use crate::upstream::rules::ModelRules;
use crate::wire::{BodyDraft, LEAST_STORY_TOKENS, ThinkingControl, adaptive_thinking, thinking_budget};
use crate::words::phrase;

pub const EFFORT: &str = "reasoning_effort";
const THINKING: &str = "thinking";
/// Every field with which a client asks for thinking.
const THINKING_FIELDS: [&str; 3] = [EFFORT, THINKING, "reasoning"];
/// The values of `reasoning_effort`, from the least to the most.
const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
/// The lowest limit under which a model may think. Thinking is likely to use up all of a lower one.
const FEWEST_TOKENS_TO_THINK: usize = 2_048;
/// The room to think in, for a model that is not held to a number of tokens.
const USUAL_THINKING_TOKENS: usize = 16_000;

/// Takes on a preset's thinking, unless the client has its own or the model is not known to have such a setting.
pub fn add_from_preset(draft: &mut BodyDraft, preset: &Preset, rules: &ModelRules) {
    if THINKING_FIELDS.iter().any(|name| draft.options.has(name)) {
        return;
    }
    if preset.skips_thinking && draft.traits.thinking == Some(ThinkingControl::Switch) {
        turn_down(draft, rules);
        return;
    }
    let Some(effort) = preset.sampling.get(EFFORT) else { return };
    draft.options.set(EFFORT, effort);
    if efforts(rules).is_none() {
        remove(draft, &[EFFORT], phrase!("dropped-presets-effort"));
    }
}

/// Changes what the options say of thinking into what the model takes, and what `ceilings` leave room for.
pub fn fit(draft: &mut BodyDraft, rules: &ModelRules, ceilings: &Ceilings) {
    translate(draft, rules);
    if draft.traits.thinking != Some(ThinkingControl::Switch) || is_thinking(draft) {
        choose_effort(draft, rules);
    }
    fit_budget(draft, rules, ceilings);
    if !is_thinking(draft) {
        return;
    }
    if let Some(ceiling) = ceilings.binding.filter(|ceiling| ceiling.tokens < FEWEST_TOKENS_TO_THINK)
        && turn_down(draft, rules)
    {
        draft.note(phrase!("adjusted-thinking-down", tokens = ceiling.tokens, why = ceiling.cause));
    }
    if draft.options.tools.as_ref().is_some_and(|tools| !tools.is_empty())
        && let Some((true, who)) = rules.last_with_who(|rule| rule.refuses_tools_while_thinking)
    {
        if can_stop_thinking(rules) {
            turn_down(draft, rules);
            draft.note(phrase!("adjusted-thinking-off", who = who));
        } else {
            remove(draft, &TOOL_FIELDS, phrase!("dropped-tools"));
        }
    }
}

/// Returns whether the model thinks in this call. The host's `extra_body` beats the options.
pub fn is_thinking(draft: &BodyDraft) -> bool {
    let setting = |name: &str| setting(draft, name).unwrap_or_default();
    let reasoning = setting("reasoning");
    let is_effort = |effort: &Value| effort.as_str().map(|effort| effort != "none");
    let answers = [
        setting(THINKING)["type"].as_str().map(|kind| kind != "disabled"),
        setting("generationConfig")["thinkingConfig"]["thinkingBudget"].as_i64().map(|budget| budget != 0),
        setting("chat_template_kwargs")["enable_thinking"].as_bool(),
        setting("enable_thinking").as_bool(),
        reasoning["enabled"].as_bool(),
        is_effort(&reasoning["effort"]),
        reasoning["max_tokens"].as_u64().map(|budget| budget > 0),
        is_effort(&setting(EFFORT)),
    ];
    answers.into_iter().flatten().next().unwrap_or(draft.traits.thinks_by_default)
}

/// Returns how many tokens the model may need to think with, if it thinks.
pub fn room(draft: &BodyDraft) -> usize {
    let stated = setting(draft, THINKING).and_then(|thinking| thinking["budget_tokens"].as_u64());
    if let Some(budget) = stated.or_else(|| setting(draft, "reasoning")?["max_tokens"].as_u64()) {
        return budget.try_into().unwrap_or(usize::MAX);
    }
    match (draft.options.reasoning_effort.as_deref().map(thinking_budget), draft.traits.thinking) {
        (Some(budget), Some(ThinkingControl::Budget)) => budget,
        (by_effort, _) => by_effort.unwrap_or(0).max(USUAL_THINKING_TOKENS),
    }
}

fn setting(draft: &BodyDraft, name: &str) -> Option<Value> {
    draft.config.extra_body.0.get(name).cloned().or_else(|| draft.options.get(name))
}

fn efforts(rules: &ModelRules) -> Option<(&'static [String], &'static str)> {
    rules.last_with_who(|rule| rule.efforts.as_deref())
}

fn can_stop_thinking(rules: &ModelRules) -> bool {
    efforts(rules).is_none_or(|(efforts, _)| efforts.iter().any(|effort| effort == "none"))
}

/// Rewords a setting that is in another model's terms.
fn translate(draft: &mut BodyDraft, rules: &ModelRules) {
    let kind = draft.options.thinking.as_ref().map_or(Value::Null, |thinking| thinking["type"].clone());
    let reasoning: Value = draft.options.get("reasoning").unwrap_or_default();
    let wants_none = kind == "disabled" || reasoning["enabled"] == false || reasoning["effort"] == "none";
    if draft.traits.thinking == Some(ThinkingControl::Switch) {
        if draft.options.reasoning_effort.as_deref() == Some("none") {
            turn_down(draft, rules);
            // A gateway may know only the client's own word for it.
            if efforts(rules).is_none() {
                draft.options.set(EFFORT, "none");
            }
        }
    } else if wants_none && !can_stop_thinking(rules) {
        turn_down(draft, rules);
        draft.note(phrase!("adjusted-least-thinking"));
    } else if kind == "enabled"
        && let Some((true, who)) = rules.last_with_who(|rule| rule.refuses_thinking_budget)
    {
        draft.options.set(THINKING, adaptive_thinking());
        draft.note(phrase!("adjusted-adaptive", who = who));
    }
}

/// Moves the effort to the nearest that the model has. Thinking is switched off only by asking for that.
fn choose_effort(draft: &mut BodyDraft, rules: &ModelRules) {
    let rank = |effort: &str| EFFORTS.iter().position(|known| *known == effort);
    let (Some(effort), Some((accepted, who))) = (&draft.options.reasoning_effort, efforts(rules)) else { return };
    let Some(wanted) = rank(effort) else {
        remove(draft, &[EFFORT], phrase!("dropped-level", who = who));
        return;
    };
    let ranks = accepted.iter().filter_map(|effort| rank(effort)).filter(|rank| *rank > 0 || wanted == 0);
    if let Some(nearest) = ranks.min_by_key(|rank| rank.abs_diff(wanted)).filter(|nearest| *nearest != wanted) {
        draft.options.set(EFFORT, EFFORTS[nearest]);
        draft.note(phrase!("adjusted-effort", effort = EFFORTS[nearest], who = who));
    }
}

/// Lowers an effort that stands for more tokens than the reply may take, which a provider would refuse.
fn fit_budget(draft: &mut BodyDraft, rules: &ModelRules, ceilings: &Ceilings) {
    let asked = draft.options.reply_limit.map(usize::from);
    let Some(limit) = ceilings.lowest().map(|ceiling| ceiling.tokens).into_iter().chain(asked).min() else { return };
    let fits = |effort: &str| effort == "none" || thinking_budget(effort) + LEAST_STORY_TOKENS <= limit;
    let has_budget = draft.traits.thinking == Some(ThinkingControl::Budget);
    if !has_budget || draft.options.reasoning_effort.as_deref().is_none_or(fits) {
        return;
    }
    let Some((accepted, _)) = efforts(rules) else { return };
    if let Some(effort) = accepted.iter().rfind(|effort| fits(effort)).or(accepted.first()) {
        draft.options.set(EFFORT, effort);
        draft.note(phrase!("adjusted-effort-lowered", effort = effort, limit = limit));
    }
}

/// Switches thinking off or, where the model cannot do that, to its least. Returns `false` if no way is known.
fn turn_down(draft: &mut BodyDraft, rules: &ModelRules) -> bool {
    let has_switch = draft.traits.thinking == Some(ThinkingControl::Switch);
    let setting = match efforts(rules) {
        _ if has_switch && rules.last(|rule| rule.switches_by_effort) == Some(true) => Some((EFFORT, json!("none"))),
        _ if has_switch => Some((THINKING, json!({ "type": "disabled" }))),
        _ if !draft.traits.thinks_by_default => None,
        Some(([least, ..], _)) => Some((EFFORT, json!(least))),
        _ => return false,
    };
    for name in THINKING_FIELDS {
        draft.options.remove(name);
    }
    if let Some((name, value)) = setting {
        draft.options.set(name, value);
    }
    true
}
