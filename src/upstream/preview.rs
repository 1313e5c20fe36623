//! The built-in upstream, which answers with the prompt instead of sending it.

use crate::chat::Prompt;
use crate::text::fenced;
use crate::wire::Messages;

/// Returns the answer that stands in for a model's.
pub fn describe(messages: &Messages) -> String {
    let listed = match messages {
        Messages::Roleplay { prompt, .. } => list(prompt),
        Messages::Plain { messages, .. } => list(&Prompt::of_messages(messages)),
    };
    format!("No model was called. This is the prompt that would have been sent:\n\n{}", fenced("text", &listed))
}

fn list(prompt: &Prompt) -> String {
    let messages = prompt.messages.iter().map(|message| format!("[{}]\n{}", message.role.as_str(), message.text()));
    messages.collect::<Vec<_>>().join("\n\n")
}
