//! Writing a request's settings.

use serde_json::{Value, json};

use super::messages;
use crate::chat::{Options, Prompt};
use crate::content::Object;
use crate::wire::body::thinking_budget;
use crate::wire::body_writer::BodyWriter;
use crate::wire::marks::MarkPlan;
use crate::wire::{BodyDraft, ThinkingControl};

/// The API requires a limit. Every current model allows this one.
const DEFAULT_REPLY_TOKENS: u64 = 8_192;
/// The most that every model with a thinking budget allows.
const MAX_BUDGETED_TOKENS: u64 = 32_000;
/// Fields with one name in both protocols, and those of this API that a client may set itself.
const SHARED_FIELDS: [&str; 6] = ["stream", "temperature", "top_p", "top_k", "output_config", "stop_sequences"];

/// Writes the prompt to `body`, moves the fields that this API has to `settings`, and gives the request's path.
pub fn write_request(
    draft: &mut BodyDraft,
    prompt: &Prompt,
    marks: &MarkPlan,
    body: &mut BodyWriter,
    settings: &mut Options,
) -> String {
    messages::write(draft, prompt, marks, body);
    settings.set("model", draft.model);
    for name in SHARED_FIELDS {
        if let Some(value) = draft.fields.take::<Value>(name) {
            settings.set(name, value);
        }
    }
    set_thinking(draft, settings);
    set_reply_tokens(draft, settings);
    set_stops(draft, settings);
    set_tools(draft, settings);
    if let Some(format) = draft.fields.get::<Value>("response_format").filter(|format| format["type"] == "json_schema")
    {
        draft.fields.remove("response_format");
        configure_output(
            settings,
            "format",
            json!({ "type": "json_schema", "schema": format["json_schema"]["schema"] }),
        );
    }
    "messages".into()
}

/// The host's or the client's own `thinking` stands. Otherwise it follows from `reasoning_effort`.
fn set_thinking(draft: &mut BodyDraft, settings: &mut Options) {
    let effort = draft.fields.take::<String>("reasoning_effort");
    let is_by_level = draft.traits.thinking == Some(ThinkingControl::Level);
    if let Some(effort) = effort.as_deref().filter(|effort| is_by_level && *effort != "none") {
        configure_output(settings, "effort", json!(effort));
    }
    let clients = draft.fields.take::<Value>("thinking");
    // Newer models send their thinking empty unless it is asked for.
    let adaptive = json!({ "type": "adaptive", "display": "summarized" });
    let thinking = match (draft.config.extra_body.0.get("thinking").cloned().or(clients), effort.as_deref()) {
        (Some(given), _) => given,
        (None, Some("none")) => json!({ "type": "disabled" }),
        (None, Some(_)) if is_by_level => adaptive,
        (None, Some(effort)) => json!({ "type": "enabled", "budget_tokens": thinking_budget(effort) }),
        (None, None) if draft.traits.thinks_by_default => adaptive,
        (None, None) => return,
    };
    settings.set("thinking", thinking);
}

/// `max_tokens` includes the thinking, and must be above its budget.
fn set_reply_tokens(draft: &mut BodyDraft, settings: &mut Options) {
    let budget = settings.get::<Value>("thinking").and_then(|thinking| thinking["budget_tokens"].as_u64()).unwrap_or(0);
    let beyond_budget =
        |tokens: u64| budget.saturating_add(tokens).min(MAX_BUDGETED_TOKENS.max(budget.saturating_add(1_024)));
    let tokens = match draft.take_reply_tokens() {
        Some(tokens) if tokens > budget => tokens,
        Some(tokens) => {
            draft.note("raised `max_tokens` by the thinking budget, which Claude counts within it");
            beyond_budget(tokens)
        }
        None => beyond_budget(DEFAULT_REPLY_TOKENS),
    };
    settings.set("max_tokens", tokens);
}

fn set_stops(draft: &mut BodyDraft, settings: &mut Options) {
    let (blank, stops): (Vec<_>, Vec<_>) = draft.take_stops().into_iter().partition(|stop| stop.trim().is_empty());
    if !blank.is_empty() {
        draft.note("dropped blank `stop` texts: Claude refuses them");
    }
    if !stops.is_empty() {
        settings.set("stop_sequences", stops);
    }
}

fn set_tools(draft: &mut BodyDraft, settings: &mut Options) {
    let tools: Vec<_> = draft.take_functions().into_iter().map(write_tool).collect();
    let chosen = draft.fields.take::<Value>("tool_choice").unwrap_or_default();
    let is_parallel = draft.fields.take("parallel_tool_calls").unwrap_or(true);
    if tools.is_empty() {
        return;
    }
    let mut choice = match (chosen.as_str(), chosen["function"]["name"].as_str()) {
        (Some("none"), _) => json!({ "type": "none" }),
        (Some("required"), _) => json!({ "type": "any" }),
        (_, Some(name)) => json!({ "type": "tool", "name": name }),
        _ => json!({ "type": "auto" }),
    };
    let has_budget = settings.get::<Value>("thinking").is_some_and(|thinking| thinking["type"] == "enabled");
    if has_budget && matches!(choice["type"].as_str(), Some("any" | "tool")) {
        draft.note("changed `tool_choice` to auto: Claude takes no forced call together with a thinking budget");
        choice = json!({ "type": "auto" });
    }
    if !is_parallel && chosen != "none" {
        choice["disable_parallel_tool_use"] = true.into();
    }
    settings.set("tools", tools);
    settings.set("tool_choice", choice);
}

fn write_tool(mut function: Object) -> Object {
    let schema = function.shift_remove("parameters").filter(|schema| schema.get("type").is_some());
    function.retain(|name, value| matches!(name.as_str(), "name" | "description") && value.is_string());
    function.insert("input_schema".into(), schema.unwrap_or_else(|| json!({ "type": "object", "properties": {} })));
    function
}

fn configure_output(settings: &mut Options, name: &str, value: Value) {
    let mut output: Object = settings.take("output_config").unwrap_or_default();
    output.entry(name).or_insert(value);
    settings.set("output_config", output);
}
