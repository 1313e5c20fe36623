//! What a newcomer finds on the first start.

use std::net::{Ipv4Addr, SocketAddr};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::Result;
use crate::content::Kind;
use crate::http::App;
use crate::import::Validation;
use crate::library::Library;

const SAMPLES: [(&str, &str); 2] = [
    ("ferry-of-ash.json", include_str!("../../samples/ferry-of-ash.json")),
    ("odile.json", include_str!("../../samples/odile.json")),
];

pub async fn add_samples(library: &Library) -> Result<()> {
    for (filename, json) in SAMPLES {
        library.add(json.as_bytes(), filename, Validation::Strict).await?;
    }
    Ok(())
}

pub fn url_of(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}")
}

/// A token from the config is not repeated, since its owner knows it and this text may end up in a log.
pub async fn banner(app: &App, url: &str, stage_url: &str, shows_token: bool) -> Result<String> {
    let token = if shows_token {
        format!("#token={}", utf8_percent_encode(app.admin_token.expose(), NON_ALPHANUMERIC))
    } else {
        String::new()
    };
    let upstream = app.sessions.upstreams.configs().next().map_or_else(
        || "preview, which answers with the prompt. For a real model set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL".into(),
        |upstream| format!("{} at {}", upstream.name, upstream.base_url.origin()),
    );
    let next_step = match app.sessions.library.items().await?.iter().find(|item| item.summary.kind == Kind::Card) {
        Some(card) => {
            let body = json!({ "model": card.id, "messages": [{ "role": "user", "content": "Hello" }] });
            let key = if app.client_keys.is_empty() { "" } else { " -H 'authorization: Bearer CLIENT_KEY'" };
            format!("Try it:\n  curl {url}/v1/chat/completions -H 'content-type: application/json'{key} -d '{body}'")
        }
        None => "The library is empty. Drop a card on the console, or run: agentrp-proxy import CARD".into(),
    };
    let version = env!("CARGO_PKG_VERSION");
    Ok(format!(
        "agentrp-proxy {version}\n  Base URL  {url}/v1\n  Console   {url}/admin{token}\n  Stage     {stage_url} (/rp stage in a chat gives its link)\n  Upstream  {upstream}\n{next_step}\n"
    ))
}
