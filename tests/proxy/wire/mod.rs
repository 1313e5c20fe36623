//! Providers' own protocols, and the Responses API.

mod anthropic;
mod context;
mod gemini;
mod replies;
mod responses;
mod retries;
mod settings;
mod side_requests;

use serde_json::{Value, json};

use crate::support::*;

const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

/// A card with `hp` at 50, and lore that the word "kraken" wakes.
fn kraken_card() -> Value {
    card(&[initvar("hp: 50"), json!({ "keys": ["kraken"], "content": "It sleeps below." })], json!({}))
}

/// Returns a reply that takes `damage` from `hp`, in a block of several lines below the story.
fn hurt_below(story: &str, damage: u32) -> String {
    format!("{story}\n<UpdateVariable>\n_.add('hp', -{damage});\n</UpdateVariable>")
}

fn ok(body: Value) -> Answer {
    Answer::Status(200, body.to_string())
}

/// One of `tests/recordings`, as a provider's whole response.
fn recording(name: &str) -> Answer {
    let stream =
        std::fs::read_to_string(format!("{}/tests/recordings/{name}.sse", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let head = format!("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ncontent-length: {}", stream.len());
    Answer::Raw(format!("{head}\r\n\r\n{stream}").leak())
}

/// A message with a PNG that the client calls a JPEG.
fn pictured(text: &str) -> Value {
    json!([{ "type": "text", "text": text }, { "type": "image_url", "image_url": { "url": format!("data:image/jpeg;base64,{PNG}") } }])
}

/// Plays a turn in which the model makes the recording's two calls, then answers them in reverse order.
///
/// The client sends back only what every client does. Returns the request that carries the results.
fn play_call_chain(proxy: &Proxy, model: &str, calls: Answer, last: Answer) -> Value {
    let mut chat = proxy.started(&plain_card(), json!({ "tools": true })).through(model);
    let function = json!({ "name": "roll", "strict": true, "parameters": { "type": "object" } });
    chat.fields["tools"] = json!([{ "type": "function", "function": function }]);
    chat.fields["stream"] = false.into();
    proxy.upstream.will(calls);
    let choice = chat.push("user", "I roll.").request(proxy).ok().json()["choices"][0].take();
    assert_eq!([&choice["finish_reason"], &choice["message"]["reasoning_content"]], ["tool_calls", "Two dice."]);
    let bare = |call: &Value| json!({ "id": call["id"], "type": "function", "function": call["function"] });
    let calls: Vec<_> = choice["message"]["tool_calls"].as_array().unwrap().iter().map(bare).collect();
    chat.history.push(json!({ "role": "assistant", "content": choice["message"]["content"], "tool_calls": calls }));
    for (call, result) in calls.iter().zip(["4", "heads"]).rev() {
        chat.history.push(json!({ "role": "tool", "tool_call_id": call["id"], "content": result }));
    }
    proxy.upstream.will(last);
    chat.reply(proxy);
    proxy.upstream.last()
}
