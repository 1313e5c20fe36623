//! What a player has set, corrected or deleted stays so. `history_property` plays any mix of it.

mod chapters;
mod commands;
mod edits;
mod profiles;
mod values;

use serde_json::{Value, json};

use crate::support::*;

fn game_card() -> Value {
    card(&[initvar("hp: 50\nplace: quay")], json!({}))
}

/// A reply that takes so many points of health.
fn hurt(story: &str, points: u32) -> Answer {
    Answer::Text(format!("{story}<UpdateVariable>_.add('hp', -{points});</UpdateVariable>"))
}

fn in_prompt(proxy: &Proxy, pattern: &str) -> Vec<String> {
    found(pattern, &proxy.upstream.prompt())
}

fn on_stage(proxy: &Proxy, chat: &Chat, command: &str) {
    chat.act(proxy, &json!({ "command": { "text": format!("/rp {command}") } })).ok();
}

fn add_preset(proxy: &Proxy, name: &str) -> Value {
    let path = format!("library?filename={name}.json");
    proxy.admin("POST", &path, preset(name).to_string().as_bytes()).ok().json()["id"].take()
}

/// Exports a chat, and returns a new one that has resumed it.
pub fn exported_and_resumed(proxy: &Proxy, chat: &Chat) -> Chat {
    let saved = proxy.admin("GET", &format!("sessions/{}/export", chat.session), b"").ok();
    let id = proxy.admin("POST", "library?filename=saved.jsonl", &saved.body).ok().json()["id"].take();
    let mut again = Chat::new(chat.model());
    again.command(proxy, &format!("resume {}", id.as_str().unwrap()));
    again
}
