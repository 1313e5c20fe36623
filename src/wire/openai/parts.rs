//! Attachments and tool calls, which have one form in requests and replies.

use serde_json::{Value, json};

use crate::chat::{Attachment, CallFragment, ProviderData, ToolCall};
use crate::content::Object;

/// Takes a member out of an object, if it is text.
pub fn take_text(members: &mut Object, name: &str) -> Option<String> {
    members.get(name)?.as_str()?;
    serde_json::from_value(members.shift_remove(name)?).ok()
}

/// Reads a content part that is not text.
pub fn read_attachment(part: Object) -> Attachment {
    let picture = part.get("image_url").unwrap_or(&Value::Null);
    match picture["url"].as_str().or(picture.as_str()) {
        Some(url) => Attachment::Picture { url: url.into(), detail: picture["detail"].as_str().map(Into::into) },
        None => Attachment::Other(ProviderData(part)),
    }
}

/// Takes `tool_calls` out of a message or a delta.
pub fn take_calls(members: &mut Object) -> Vec<CallFragment> {
    let calls = members.shift_remove("tool_calls").and_then(|calls| serde_json::from_value::<Vec<Object>>(calls).ok());
    calls.into_iter().flatten().map(read_call).collect()
}

fn read_call(mut members: Object) -> CallFragment {
    let index = members.shift_remove("index").and_then(|index| serde_json::from_value(index).ok());
    let id = take_text(&mut members, "id").unwrap_or_default();
    let function = members.shift_remove("function").unwrap_or_default();
    members.retain(|name, value| !(value.is_null() || (name == "type" && value == "function")));
    let arguments = match &function["arguments"] {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        parsed => parsed.to_string(),
    };
    let name = function["name"].as_str().unwrap_or_default().into();
    CallFragment { index, call: ToolCall { id, name, arguments, provider_data: ProviderData(members) } }
}

/// Writes a call, or a fragment of one.
pub fn write_call(call: &ToolCall) -> Value {
    let mut members = Object::new();
    if !call.id.is_empty() {
        members.insert("id".into(), json!(call.id));
        members.insert("type".into(), json!("function"));
    }
    if !call.name.is_empty() {
        members.insert("function".into(), json!({ "name": call.name, "arguments": call.arguments }));
    } else if !call.arguments.is_empty() {
        members.insert("function".into(), json!({ "arguments": call.arguments }));
    }
    members.extend(call.provider_data.0.clone());
    members.into()
}
