//! Writing a request's settings.

use std::num::NonZeroUsize;

use serde::Serialize;
use serde_json::{Value, json};

use crate::chat::{Options, without_nulls};
use crate::content::Object;
use crate::wire::settings::BodySettings;
use crate::wire::tools::{self, Function, ToolChoice};
use crate::wire::{BodyDraft, ThinkingControl, thinking_budget};
use crate::words::phrase;

const MAX_STOPS: usize = 5;
/// The options that this API takes for every model, besides the common ones.
const OWN_OPTIONS: [&str; 2] = ["seed", "response_format"];
/// The filters that can be switched off. They stop ordinary fiction, and `extra_body` can switch them on again.
const HARMS: [&str; 4] = ["HARASSMENT", "HATE_SPEECH", "SEXUALLY_EXPLICIT", "DANGEROUS_CONTENT"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    generation_config: Object,
    safety_settings: [Value; HARMS.len()],
    tools: Option<Value>,
    tool_config: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GenerationConfig<'a> {
    temperature: Option<Value>,
    top_p: Option<Value>,
    top_k: Option<Value>,
    seed: Option<i32>,
    max_output_tokens: Option<NonZeroUsize>,
    stop_sequences: Option<Vec<&'a String>>,
    response_mime_type: Option<&'a str>,
    response_json_schema: Option<&'a Value>,
    thinking_config: Option<Value>,
}

#[derive(Serialize)]
struct Declaration<'a> {
    #[serde(flatten)]
    function: Function<'a>,
    /// The API's `parameters` would take only a subset of JSON Schema.
    #[serde(rename = "parametersJsonSchema", skip_serializing_if = "Option::is_none")]
    schema: Option<&'a Object>,
}

/// Returns the settings for a reply, and notes in `draft` what had to be changed.
pub fn settings(draft: &mut BodyDraft) -> BodySettings {
    let options = std::mem::take(&mut draft.options);
    let generation_config = without_nulls(generation_config(&options, draft));
    let can_think = draft.traits.thinking.is_some();
    draft.note_unused(&options, |name| OWN_OPTIONS.contains(&name) || (name == "reasoning_effort" && can_think));
    let switched_off = |harm| json!({ "category": format!("HARM_CATEGORY_{harm}"), "threshold": "OFF" });
    let mut settings =
        Settings { generation_config, safety_settings: HARMS.map(switched_off), tools: None, tool_config: None };
    let functions = tools::functions(&options);
    let declarations: Vec<_> =
        functions.map(|function| Declaration { schema: function.parameters.as_object(), function }).collect();
    if !declarations.is_empty() {
        settings.tools = Some(json!([{ "functionDeclarations": declarations }]));
        settings.tool_config = Some(json!({ "functionCallingConfig": calling_config(ToolChoice::of(&options)) }));
    }
    BodySettings::new(settings, "generationConfig.maxOutputTokens")
}

fn generation_config<'a>(options: &'a Options, draft: &mut BodyDraft) -> GenerationConfig<'a> {
    let mut stops: Vec<_> = options.stops().iter().filter(|stop| !stop.is_empty()).collect();
    if stops.len() > MAX_STOPS {
        stops.truncate(MAX_STOPS);
        draft.note(phrase!("adjusted-stops"));
    }
    let format = options.response_format.as_ref().filter(|format| format["type"] != "text");
    let effort = options.reasoning_effort.as_deref();
    GenerationConfig {
        temperature: options.get("temperature"),
        top_p: options.get("top_p"),
        top_k: options.get("top_k"),
        // The API's seed has 32 bits and a sign.
        seed: options.get::<i128>("seed").map(|seed| seed.rem_euclid(1 << 31) as i32),
        max_output_tokens: options.reply_limit,
        stop_sequences: if stops.is_empty() { None } else { Some(stops) },
        response_mime_type: format.map(|_| "application/json"),
        response_json_schema: format.and_then(|format| format.pointer("/json_schema/schema")),
        thinking_config: draft.traits.thinking.map(|control| thinking_config(effort, control, draft)),
    }
}

fn thinking_config(effort: Option<&str>, control: ThinkingControl, draft: &BodyDraft) -> Value {
    // A level beside a budget is refused, so the host's own choice of either stands alone.
    let configured =
        draft.config.extra_body.0.get("generationConfig").map_or(&Value::Null, |config| &config["thinkingConfig"]);
    let is_set_by_host = configured.get("thinkingBudget").or(configured.get("thinkingLevel")).is_some();
    let effort = if is_set_by_host { None } else { effort };
    match (effort, control) {
        (None, _) if configured["thinkingBudget"] == 0 => json!({}),
        (None, _) if is_set_by_host || draft.traits.thinks_by_default => json!({ "includeThoughts": true }),
        (None, _) | (_, ThinkingControl::Switch) => json!({}),
        (Some("none"), ThinkingControl::Budget) => json!({ "thinkingBudget": 0 }),
        (Some(effort), ThinkingControl::Budget) => {
            json!({ "includeThoughts": true, "thinkingBudget": thinking_budget(effort) })
        }
        (Some(effort), ThinkingControl::Level) => json!({ "includeThoughts": true, "thinkingLevel": effort }),
    }
}

fn calling_config(choice: ToolChoice) -> Value {
    match choice {
        ToolChoice::Auto => json!({ "mode": "AUTO" }),
        ToolChoice::None => json!({ "mode": "NONE" }),
        ToolChoice::Required => json!({ "mode": "ANY" }),
        ToolChoice::Function(name) => json!({ "mode": "ANY", "allowedFunctionNames": [name] }),
    }
}
