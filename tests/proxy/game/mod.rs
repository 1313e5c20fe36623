//! Seeing and steering a game from inside a chat client.

mod commands;
mod devices;
mod dice;
mod language;
mod marks;
mod notices;
mod panels;
mod repair;
mod status;
mod undo_and_saves;

use serde_json::{Value, json};

use crate::support::*;

/// The replies in the last prompt, as the model got them.
fn replies(proxy: &Proxy) -> Vec<String> {
    let messages = proxy.upstream.messages();
    let replies = messages.iter().filter(|message| message["role"] == "assistant").map(text_of);
    replies.filter(|text| !text.starts_with("Come in")).collect()
}
