//! The built-in upstream, which answers with the prompt instead of sending it.

use serde_json::Value;

use super::Messages;
use crate::text::fenced;

pub fn describe(messages: &Messages) -> String {
    let listed: Vec<String> = match messages {
        Messages::Roleplay { prompt, .. } => {
            prompt.messages.iter().map(|message| format!("[{}]\n{}", message.role.as_str(), message.text())).collect()
        }
        Messages::Passed(raw) => {
            let show = |message: &Value| {
                let content = message["content"].as_str().map_or_else(|| message["content"].to_string(), str::to_owned);
                format!("[{}]\n{content}", message["role"].as_str().unwrap_or_default())
            };
            serde_json::from_str::<Vec<Value>>(raw.get()).unwrap_or_default().iter().map(show).collect()
        }
    };
    format!(
        "No model was called. This is the prompt that would have been sent:\n\n{}",
        fenced("text", &listed.join("\n\n"))
    )
}
