//! Choosing a request's fields: the client's over the preset's, less what the model is known to refuse.

use serde_json::Value;

use super::quirks::{ProviderQuirks, QuirkRule};
use crate::config::UpstreamConfig;
use crate::wire::{self, BodyDraft, Messages, ModelCall, quoted};

const TOOL_FIELDS: [&str; 5] = ["tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"];
const EFFORT: &str = "reasoning_effort";
/// From the least to the most.
const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
/// What nearly every server that knows the field takes.
const COMMON_EFFORTS: [&str; 3] = ["low", "medium", "high"];

/// Returns a call with the options that its model accepts. `reply_limit` is what an overflow has shown to fit.
pub fn draft<'a>(
    call: &ModelCall,
    config: &'a UpstreamConfig,
    model: &'a str,
    quirks: &ProviderQuirks,
    reply_limit: Option<usize>,
) -> BodyDraft<'a> {
    let mut draft =
        BodyDraft { config, model, traits: quirks.traits, options: call.options.clone(), adjustments: Vec::new() };
    if let Messages::Roleplay { sampling, allows_tools, .. } = call.messages {
        draft.options.add_preset(sampling);
        if !allows_tools {
            for name in TOOL_FIELDS {
                draft.options.remove(name);
            }
        }
    }
    if let Some((limit, who)) = quirks.rules.iter().rev().find_map(|rule| Some((rule.max_reply_tokens?, &rule.who))) {
        limit_reply(&mut draft, limit, &format!("the most for {who}"));
    }
    if let Some(limit) = reply_limit {
        limit_reply(&mut draft, limit, "to leave the prompt room in the context");
    }
    remove(&mut draft, &config.drop_fields.0, "listed in `drop_fields`");
    match quirks.rules.iter().rev().find_map(|rule| Some((rule.efforts.as_ref()?, &rule.who))) {
        Some((efforts, who)) => choose_effort(&mut draft, efforts, who),
        None if !call.options.has(EFFORT) => choose_effort(&mut draft, &COMMON_EFFORTS, "an unknown model"),
        None => {}
    }
    let is_thinking = is_thinking(&draft);
    if is_thinking && wire::protocol(config.dialect).refuses_prefill_while_thinking() {
        draft.traits.refuses_prefill = true;
    }
    for rule in &quirks.rules {
        apply(&mut draft, rule);
        if is_thinking {
            remove(&mut draft, &rule.drop_while_thinking, &format!("refused by {} while it thinks", rule.who));
        }
    }
    draft
}

fn limit_reply(draft: &mut BodyDraft, limit: usize, reason: &str) {
    if draft.options.reply_limit().is_some_and(|asked| asked > limit) {
        draft.options.set_reply_limit(limit);
        draft.adjustments.push(format!("lowered `max_tokens` to {limit}, {reason}"));
    }
}

/// Moves the effort to the nearest that is `accepted`. Thinking is switched off only by asking for that.
fn choose_effort(draft: &mut BodyDraft, accepted: &[impl AsRef<str>], who: &str) {
    let rank = |effort: &str| EFFORTS.iter().position(|known| *known == effort);
    let Some(effort) = &draft.options.reasoning_effort else { return };
    let Some(wanted) = rank(effort) else {
        remove(draft, &[EFFORT], &format!("{who} has no such level"));
        return;
    };
    let ranks = accepted.iter().filter_map(|effort| rank(effort.as_ref())).filter(|rank| *rank > 0 || wanted == 0);
    if let Some(nearest) = ranks.min_by_key(|rank| rank.abs_diff(wanted)).filter(|nearest| *nearest != wanted) {
        draft.options.set(EFFORT, EFFORTS[nearest]);
        draft.adjustments.push(format!("changed `{EFFORT}` to {}, the nearest for {who}", EFFORTS[nearest]));
    }
}

fn is_thinking(draft: &BodyDraft) -> bool {
    let setting =
        |name: &str| draft.config.extra_body.0.get(name).cloned().or_else(|| draft.options.get::<Value>(name));
    match (setting("thinking"), setting(EFFORT)) {
        (Some(thinking), _) => thinking["type"] != "disabled",
        (None, Some(effort)) => effort != "none",
        (None, None) => draft.traits.thinks_by_default,
    }
}

fn apply(draft: &mut BodyDraft, rule: &QuirkRule) {
    let who = &rule.who;
    for (old, new) in &rule.rename {
        let value = draft.options.get::<Value>(old);
        draft.options.remove(old);
        if let Some(value) = value
            && !draft.options.has(new)
        {
            draft.options.set(new, value);
            draft.adjustments.push(format!("renamed `{old}` to `{new}` for {who}"));
        }
    }
    let refused: Vec<_> = draft.options.names().filter(|name| !rule.allows(name)).map(str::to_owned).collect();
    remove(draft, &refused, &format!("refused by {who}"));
    if let Some([first, second]) = &rule.either {
        let extra_body = &draft.config.extra_body.0;
        let (kept, dropped) = if extra_body.contains_key(second) { (second, first) } else { (first, second) };
        if extra_body.contains_key(kept) || draft.options.has(kept) {
            remove(draft, &[dropped], &format!("refused by {who} together with `{kept}`"));
        }
    }
    for (name, most) in &rule.at_most {
        if draft.options.get::<f64>(name).is_some_and(|value| value > *most) {
            draft.options.set(name, most);
            draft.adjustments.push(format!("lowered `{name}` to {most}, the most for {who}"));
        }
    }
}

fn remove(draft: &mut BodyDraft, names: &[impl AsRef<str>], reason: &str) {
    let were_set: Vec<_> = names.iter().filter(|name| draft.options.has(name.as_ref())).collect();
    for name in names {
        draft.options.remove(name.as_ref());
    }
    if !were_set.is_empty() {
        draft.adjustments.push(format!("dropped {}: {reason}", quoted(&were_set)));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::chat::{Options, Prompt, SessionId};

    /// Returns the fields that a turn with this preset and this client is given, and what the inspector is told.
    fn chosen(host: &str, model: &str, sampling: Value, client: Value) -> (Value, String) {
        let config =
            toml::from_str(&format!("name = 'a'\nbase_url = 'https://{host}/v1'\ncache_marks = 'none'")).unwrap();
        let mut options = Options::default();
        for (name, value) in client.as_object().unwrap() {
            options.set(name, value);
        }
        let sampling = sampling.as_object().unwrap();
        let messages =
            Messages::Roleplay { prompt: &Prompt::default(), session: SessionId(1), sampling, allows_tools: false };
        let quirks = ProviderQuirks::of(&config, model);
        let draft = draft(&ModelCall { options: &options, messages }, &config, model, &quirks, None);
        let fields = draft.options.names().map(|name| (name, json!(draft.options.get::<Value>(name))));
        (fields.collect(), draft.adjustments.join("; "))
    }

    #[test]
    fn each_model_gets_what_it_accepts() {
        let preset = json!({
            "temperature": 1.2, "top_p": 0.9, "top_k": 40, "max_tokens": 300, "seed": 7, "frequency_penalty": 0.1,
        });
        let all_but_seed = "temperature top_p top_k max_tokens frequency_penalty";
        for (host, model, dropped, added) in [
            ("localhost", "gpt-oss-20b", "", json!({})),
            ("api.openai.com", "gpt-5", all_but_seed, json!({ "max_completion_tokens": 300 })),
            ("x.openai.azure.com", "o3-mini", all_but_seed, json!({ "max_completion_tokens": 300 })),
            ("openrouter.ai", "anthropic/claude-opus-4.7", "temperature top_p top_k", json!({})),
            ("localhost", "claude-sonnet-4-5", "temperature top_p", json!({ "temperature": 1.0 })),
            ("api.mistral.ai", "mistral-large", "seed", json!({ "random_seed": 7 })),
            ("generativelanguage.googleapis.com", "gemini-2.5-flash", "top_k seed frequency_penalty", json!({})),
            ("api.x.ai", "grok-4.3", "frequency_penalty", json!({})),
            ("api.groq.com", "llama-3.1-8b-instant", "top_k", json!({})),
        ] {
            let mut wanted = preset.as_object().unwrap().clone();
            wanted.retain(|name, _| !dropped.split(' ').any(|field| field == name));
            wanted.extend(added.as_object().unwrap().clone());
            assert_eq!(chosen(host, model, preset.clone(), json!({})).0, json!(wanted), "{model}");
        }
    }

    #[test]
    fn a_reply_limit_is_lowered_to_the_models_own() {
        for (model, wanted) in [
            ("claude-opus-4-1", 32_000),
            ("claude-haiku-4-5", 64_000),
            ("claude-opus-5", 128_000),
            ("gemini-3.6-flash", 65_536),
            ("qwen", 200_000),
        ] {
            let (fields, _) = chosen("localhost", model, json!({ "max_tokens": 200_000 }), json!({}));
            assert_eq!(fields["max_tokens"], wanted, "{model}");
        }
    }

    #[test]
    fn samplers_stay_when_thinking_is_off() {
        let client = json!({ "temperature": 0.5, "reasoning_effort": "none" });
        assert_eq!(chosen("api.openai.com", "gpt-5.2", json!({}), client.clone()), (client.clone(), String::new()));
        assert_eq!(chosen("api.openai.com", "gpt-5", json!({}), client).0, json!({ "reasoning_effort": "minimal" }));
    }

    #[test]
    fn an_effort_moves_to_the_nearest() {
        for (model, effort, wanted) in [
            ("gpt-5.2", "max", "xhigh"),
            ("gpt-5.1", "minimal", "low"),
            ("claude-opus-5", "max", "max"),
            ("qwen", "max", "high"),
        ] {
            let (fields, notes) = chosen("localhost", model, json!({ "reasoning_effort": effort }), json!({}));
            assert_eq!((&fields[EFFORT], notes.is_empty()), (&json!(wanted), effort == wanted), "{model}");
        }
        assert_eq!(chosen("localhost", "qwen", json!({}), json!({ "reasoning_effort": "max" })).0[EFFORT], "max");
        assert_eq!(chosen("localhost", "gpt-5", json!({}), json!({ "reasoning_effort": "auto" })).0, json!({}));
    }
}
