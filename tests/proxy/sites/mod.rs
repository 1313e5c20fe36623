//! Roleplay sites, which bring their own character.

mod character;
mod requests;

use serde_json::{Value, json};

use crate::support::*;

const GREETING: &str = "The ferry is late, and so are you.";

fn system_text(name: &str, lore: &str) -> String {
    format!(
        "Be vivid.\n<{name}'s Persona>{name} has kept the light for forty years.\nShe hates gulls.</{name}'s Persona>\n{lore}"
    )
}

/// A chat as a site opens it, under the profile `site`.
fn site_chat(name: &str) -> Chat {
    let mut chat = Chat::new("site");
    chat.push("system", system_text(name, "")).push("user", ".").push("assistant", GREETING);
    chat
}

/// Returns the profile `site` these settings and no card, and returns a chat with Odile.
fn on_site(proxy: &Proxy, settings: Value) -> Chat {
    proxy.put("profiles/site", &settings);
    site_chat("Odile")
}
