//! Reading a client's request.

use serde_json::{Value, json};

use super::{Input, ResponseId};
use crate::chat::{Options, surrogates};
use crate::content::Object;
use crate::wire::{RequestError, limits};
use crate::words::phrase;

/// Fields that steer only OpenAI's own service. No provider is sent them.
const IGNORED_FIELDS: [&str; 7] =
    ["include", "truncation", "metadata", "stream_options", "max_tool_calls", "top_logprobs", "context_management"];
/// Fields that ask for what OpenAI keeps or runs.
const REFUSED_FIELDS: [&str; 3] = ["conversation", "prompt", "background"];

/// A request to `POST /v1/responses`.
#[derive(Debug)]
pub struct ResponsesRequest {
    /// Empty if it names none.
    pub model: String,
    /// System text for this request only.
    pub instructions: Option<String>,
    /// The response whose history `input` follows.
    pub previous: Option<ResponseId>,
    pub input: Input,
    pub options: Options,
    /// Whether the response's ids must lead back to it.
    pub is_stored: bool,
}

/// Reads the body of `POST /v1/responses`.
pub fn read_request(body: &[u8]) -> Result<ResponsesRequest, RequestError> {
    limits::check_values(body)?;
    let invalid = |problem: String| RequestError::Invalid(phrase!("request-not-response", detail = problem));
    let text = str::from_utf8(body).map_err(|error| invalid(error.to_string()))?;
    let mut fields: Object =
        serde_json::from_str(&surrogates::mend(text)).map_err(|error| invalid(error.to_string()))?;
    limits::check_fields(fields.len())?;
    fields.retain(|name, value| !value.is_null() && !IGNORED_FIELDS.contains(&name.as_str()));
    for name in REFUSED_FIELDS {
        if fields.shift_remove(name).is_some_and(|value| value != false) {
            return Err(RequestError::Invalid(phrase!("request-refused-field", name = name)));
        }
    }
    let mut take_text = |name: &str| match fields.shift_remove(name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => Err(RequestError::Invalid(phrase!("request-field-not-text", name = name))),
    };
    Ok(ResponsesRequest {
        model: take_text("model")?.unwrap_or_default(),
        instructions: take_text("instructions")?.filter(|text| !text.is_empty()),
        previous: take_text("previous_response_id")?.map(|id| ResponseId::parse(&id)),
        input: Input::read(&fields.shift_remove("input").unwrap_or_default()).map_err(RequestError::Invalid)?,
        is_stored: fields.shift_remove("store").is_none_or(|store| store != false),
        options: read_options(fields),
    })
}

fn read_options(fields: Object) -> Options {
    let mut options = Options::default();
    let mut set = |name: &str, value: &Value| {
        if !value.is_null() {
            options.set(name, value);
        }
    };
    for (name, value) in &fields {
        match name.as_str() {
            "max_output_tokens" => set("max_tokens", value),
            "reasoning" => set("reasoning_effort", &value["effort"]),
            "text" => {
                set("verbosity", &value["verbosity"]);
                set("response_format", &read_format(&value["format"]));
            }
            "tools" => set(name, &read_tools(value)),
            "tool_choice" if value["type"] == "function" => set(name, &nested("function", value)),
            "tool_choice" if value.is_object() => {}
            // They would stand in for the prompt, or multiply the reply.
            "messages" | "n" => {}
            _ => set(name, value),
        }
    }
    if !options.has("tools") {
        options.remove("tool_choice");
        options.remove("parallel_tool_calls");
    }
    if options.is_streamed() {
        options.ask_for_usage();
    }
    options
}

/// Returns an object in its Chat Completions form, where all but `type` lies in a member named by the type.
fn nested(kind: &str, flat: &Value) -> Value {
    let mut members = flat.as_object().cloned().unwrap_or_default();
    members.retain(|name, value| name != "type" && !value.is_null());
    json!({ "type": kind, kind: members })
}

/// Returns the functions among the tools, or null if there are none. The other tools run at OpenAI.
fn read_tools(tools: &Value) -> Value {
    let functions = tools.as_array().into_iter().flatten().filter(|tool| tool["type"] == "function");
    let functions: Vec<_> = functions.map(|function| nested("function", function)).collect();
    if functions.is_empty() { Value::Null } else { functions.into() }
}

fn read_format(format: &Value) -> Value {
    match format["type"].as_str() {
        Some("json_schema") => nested("json_schema", format),
        Some("json_object") => format.clone(),
        _ => Value::Null,
    }
}
