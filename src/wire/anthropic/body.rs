//! Writing a request's settings.

use std::num::NonZeroUsize;

use serde::Serialize;
use serde_json::{Value, json};

use crate::content::Object;
use crate::wire::settings::BodySettings;
use crate::wire::tools::{self, Function, ToolChoice};
use crate::wire::{BodyDraft, ThinkingControl, adaptive_thinking, thinking_budget};
use crate::words::phrase;

/// The options that this API takes for every model, besides the common ones. The last three are its own.
const OWN_OPTIONS: [&str; 5] =
    ["reasoning_effort", "parallel_tool_calls", "thinking", "output_config", "stop_sequences"];

#[derive(Serialize)]
struct Settings<'a> {
    model: &'a str,
    stream: Option<Value>,
    temperature: Option<Value>,
    top_p: Option<Value>,
    top_k: Option<Value>,
    output_config: Option<Value>,
    thinking: Option<Value>,
    max_tokens: Option<NonZeroUsize>,
    stop_sequences: Option<Value>,
    tools: Option<Vec<Tool<'a>>>,
    tool_choice: Option<Value>,
}

#[derive(Serialize)]
struct Tool<'a> {
    #[serde(flatten)]
    function: Function<'a>,
    input_schema: Value,
}

/// Returns the settings for a reply, and notes in `draft` what had to be changed.
pub fn settings(draft: &mut BodyDraft) -> BodySettings {
    let options = std::mem::take(&mut draft.options);
    let effort = options.reasoning_effort.as_deref();
    let thinking = draft.config.extra_body.0.get("thinking").or(options.thinking.as_ref()).cloned();
    let thinking = thinking.or_else(|| thinking_for(effort, draft));
    let stop_sequences = stop_sequences(options.stops(), draft).or_else(|| options.get("stop_sequences"));

    let tools: Vec<_> = tools::functions(&options).map(Tool::new).collect();
    let tools = if tools.is_empty() { None } else { Some(tools) };
    let choice = ToolChoice::of(&options);

    let mut output_config = options.get("output_config");
    if draft.traits.thinking == Some(ThinkingControl::Level)
        && let Some(effort) = effort.filter(|effort| *effort != "none")
    {
        add_default(&mut output_config, "effort", json!(effort));
    }
    let format = options.response_format.as_ref().filter(|format| format["type"] == "json_schema");
    if let Some(format) = format {
        let format = json!({ "type": "json_schema", "schema": format["json_schema"]["schema"] });
        add_default(&mut output_config, "format", format);
    }

    draft.note_unused(&options, |name| OWN_OPTIONS.contains(&name) || (name == "response_format" && format.is_some()));
    let settings = Settings {
        model: draft.model,
        stream: options.get("stream"),
        temperature: options.get("temperature"),
        top_p: options.get("top_p"),
        top_k: options.get("top_k"),
        output_config,
        thinking,
        max_tokens: options.reply_limit,
        stop_sequences,
        tool_choice: tools.is_some().then(|| tool_choice(choice, options.parallel_tool_calls)),
        tools,
    };
    BodySettings::new(settings, "max_tokens")
}

/// Returns the `thinking` that stands for an effort, or `None` if it can be left out.
fn thinking_for(effort: Option<&str>, draft: &BodyDraft) -> Option<Value> {
    let has_levels = draft.traits.thinking == Some(ThinkingControl::Level);
    match effort {
        Some("none") => Some(json!({ "type": "disabled" })),
        Some(_) if has_levels => Some(adaptive_thinking()),
        Some(effort) => Some(json!({ "type": "enabled", "budget_tokens": thinking_budget(effort) })),
        None if has_levels && draft.traits.thinks_by_default => Some(adaptive_thinking()),
        None => None,
    }
}

fn stop_sequences(stops: &[String], draft: &mut BodyDraft) -> Option<Value> {
    let kept: Vec<_> = stops.iter().filter(|stop| !stop.trim().is_empty()).collect();
    if kept.len() < stops.len() {
        draft.note(phrase!("adjusted-blank-stops"));
    }
    if kept.is_empty() { None } else { Some(json!(kept)) }
}

fn tool_choice(choice: ToolChoice, parallel_tool_calls: Option<bool>) -> Value {
    let mut written = match choice {
        ToolChoice::Auto => json!({ "type": "auto" }),
        ToolChoice::None => json!({ "type": "none" }),
        ToolChoice::Required => json!({ "type": "any" }),
        ToolChoice::Function(name) => json!({ "type": "tool", "name": name }),
    };
    if parallel_tool_calls == Some(false) && choice != ToolChoice::None {
        written["disable_parallel_tool_use"] = true.into();
    }
    written
}

/// Adds a member to `output_config`, unless the client has set it.
fn add_default(output_config: &mut Option<Value>, name: &str, value: Value) {
    let mut members: Object = output_config.take().and_then(|own| serde_json::from_value(own).ok()).unwrap_or_default();
    members.entry(name).or_insert(value);
    *output_config = Some(members.into());
}

impl<'a> Tool<'a> {
    fn new(function: Function<'a>) -> Self {
        let input_schema = match function.parameters.get("type") {
            Some(_) => function.parameters.clone(),
            None => json!({ "type": "object", "properties": {} }),
        };
        Self { function, input_schema }
    }
}
