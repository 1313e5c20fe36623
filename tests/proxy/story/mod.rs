//! What a player has set, corrected or deleted stays so. `history_property` plays any mix of it.

mod chapters;
mod commands;
mod edits;
mod profiles;
mod values;

use serde_json::{Value, json};

use crate::support::*;

fn in_prompt(proxy: &Proxy, pattern: &str) -> Vec<String> {
    found(pattern, &proxy.upstream.prompt())
}

fn add_preset(proxy: &Proxy, name: &str) -> Value {
    let path = format!("library?filename={name}.json");
    proxy.admin("POST", &path, preset(name).to_string().as_bytes()).ok().json()["id"].take()
}
