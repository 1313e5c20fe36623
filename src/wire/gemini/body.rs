//! Writing a request's settings.

use serde_json::{Value, json};

use super::{contents, model_path};
use crate::chat::{Options, Prompt};
use crate::content::Object;
use crate::wire::body::thinking_budget;
use crate::wire::body_writer::BodyWriter;
use crate::wire::{BodyDraft, ThinkingControl};

const MAX_STOPS: usize = 5;
/// A Chat Completions name, and the name in `generationConfig`.
const SAMPLERS: [(&str, &str); 3] = [("temperature", "temperature"), ("top_p", "topP"), ("top_k", "topK")];
/// The filters that can be switched off. They stop ordinary fiction, and `extra_body` can switch them on again.
const HARMS: [&str; 4] = ["HARASSMENT", "HATE_SPEECH", "SEXUALLY_EXPLICIT", "DANGEROUS_CONTENT"];

/// Writes the prompt to `body`, moves the fields that this API has to `settings`, and gives the request's path.
pub fn write_request(draft: &mut BodyDraft, prompt: &Prompt, body: &mut BodyWriter, settings: &mut Options) -> String {
    contents::write(draft, prompt, body);
    settings.set("generationConfig", generation_config(draft));
    let switched_off = |harm| json!({ "category": format!("HARM_CATEGORY_{harm}"), "threshold": "OFF" });
    settings.set("safetySettings", HARMS.map(switched_off));
    set_tools(draft, settings);
    let is_streamed = draft.fields.take("stream").unwrap_or(false);
    let method = if is_streamed { "streamGenerateContent?alt=sse" } else { "generateContent" };
    format!("{}:{method}", model_path(draft.model))
}

fn generation_config(draft: &mut BodyDraft) -> Value {
    let mut config = json!({});
    for (name, own_name) in SAMPLERS {
        if let Some(value) = draft.fields.take::<Value>(name) {
            config[own_name] = value;
        }
    }
    // The API's seed has 32 bits and a sign.
    if let Some(seed) = draft.fields.take::<i128>("seed") {
        config["seed"] = json!(seed.rem_euclid(1 << 31) as i32);
    }
    if let Some(tokens) = draft.take_reply_tokens() {
        config["maxOutputTokens"] = tokens.into();
    }
    let mut stops = draft.take_stops();
    stops.retain(|stop| !stop.is_empty());
    if stops.len() > MAX_STOPS {
        stops.truncate(MAX_STOPS);
        draft.note("kept only the first five `stop` texts: Gemini takes no more");
    }
    if !stops.is_empty() {
        config["stopSequences"] = stops.into();
    }
    if let Some(format) = draft.fields.take::<Value>("response_format").filter(|format| format["type"] != "text") {
        config["responseMimeType"] = "application/json".into();
        if let Some(schema) = format.pointer("/json_schema/schema") {
            config["responseJsonSchema"] = schema.clone();
        }
    }
    if let Some(control) = draft.traits.thinking {
        config["thinkingConfig"] = thinking_config(draft, control);
    }
    config
}

fn thinking_config(draft: &mut BodyDraft, control: ThinkingControl) -> Value {
    // A level beside a budget is refused, so the host's own choice of either stands alone.
    let hosts =
        draft.config.extra_body.0.get("generationConfig").map_or(&Value::Null, |config| &config["thinkingConfig"]);
    let is_set_by_host = hosts.get("thinkingBudget").or(hosts.get("thinkingLevel")).is_some();
    let effort = draft.fields.take::<String>("reasoning_effort").filter(|_| !is_set_by_host);
    match (effort.as_deref(), control) {
        (None, _) if hosts["thinkingBudget"] == 0 => json!({}),
        (None, _) if is_set_by_host || draft.traits.thinks_by_default => json!({ "includeThoughts": true }),
        (None, _) => json!({}),
        (Some("none"), ThinkingControl::Budget) => json!({ "thinkingBudget": 0 }),
        (Some(effort), ThinkingControl::Budget) => {
            json!({ "includeThoughts": true, "thinkingBudget": thinking_budget(effort) })
        }
        (Some(effort), ThinkingControl::Level) => json!({ "includeThoughts": true, "thinkingLevel": effort }),
    }
}

fn set_tools(draft: &mut BodyDraft, settings: &mut Options) {
    let functions: Vec<_> = draft.take_functions().into_iter().map(write_function).collect();
    let chosen = draft.fields.take::<Value>("tool_choice").unwrap_or_default();
    if functions.is_empty() {
        return;
    }
    let calling = match (chosen.as_str(), chosen["function"]["name"].as_str()) {
        (Some("none"), _) => json!({ "mode": "NONE" }),
        (Some("required"), _) => json!({ "mode": "ANY" }),
        (_, Some(name)) => json!({ "mode": "ANY", "allowedFunctionNames": [name] }),
        _ => json!({ "mode": "AUTO" }),
    };
    settings.set("tools", json!([{ "functionDeclarations": functions }]));
    settings.set("toolConfig", json!({ "functionCallingConfig": calling }));
}

/// `parameters` would take only a subset of JSON Schema.
fn write_function(mut function: Object) -> Object {
    let schema = function.shift_remove("parameters").filter(Value::is_object);
    function.retain(|name, value| matches!(name.as_str(), "name" | "description") && value.is_string());
    function.extend(schema.map(|schema| ("parametersJsonSchema".to_owned(), schema)));
    function
}
