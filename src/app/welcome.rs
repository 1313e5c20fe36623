//! What a newcomer finds on the first start.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::Result;
use crate::content::Kind;
use crate::http::{App, own_address};
use crate::store::library::ItemFilter;

/// Returns what is printed at the start. A token from the config is left out, since this may end up in a log.
pub async fn banner(app: &App, data_place: &str, shows_token: bool) -> Result<String> {
    let [url, stage_url] = [&app.access.main, &app.access.stage].map(|port| app.url_of(own_address(port.address)));
    let token = if shows_token {
        format!("#token={}", utf8_percent_encode(app.keys.read().admin.expose(), NON_ALPHANUMERIC))
    } else {
        String::new()
    };
    let upstream = app.upstreams.configs().next().map_or_else(
        || "preview, which answers with the prompt. Open the console to choose a provider".into(),
        |upstream| format!("{} at {}", upstream.name, upstream.base_url.origin()),
    );
    let newest_card = ItemFilter { kind: Some(Kind::Card), limit: Some(1), ..ItemFilter::default() };
    let next_step = match app.libraries.host().items(&newest_card).await?.items.first() {
        // No way to quote JSON works in all the shells of Windows.
        Some(_) if cfg!(windows) => "Open the console's address in a browser, and leave this window open.".into(),
        Some(card) => {
            let body = json!({ "model": card.id, "messages": [{ "role": "user", "content": "Hello" }] });
            let key = if app.keys.read().clients.is_empty() && !app.store.has_players().await? {
                ""
            } else {
                " -H 'authorization: Bearer CLIENT_KEY'"
            };
            format!("Try it:\n  curl {url}/v1/chat/completions -H 'content-type: application/json'{key} -d '{body}'")
        }
        None => "The library is empty. Drop a card on the console, or run: agentrp-proxy import CARD".into(),
    };
    let open = if app.access.added().lan { "  Phones    can connect from the local network, with a key\n" } else { "" };
    let version = env!("CARGO_PKG_VERSION");
    Ok(format!(
        "agentrp-proxy {version}
  Base URL  {url}/v1
  Console   {url}/admin{token}
  Stage     {stage_url} (/rp stage in a chat gives its link)
  Upstream  {upstream}
  Data      {data_place}
{open}{next_step}
"
    ))
}
