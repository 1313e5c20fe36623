//! The tracker, which gives any card a game state, and the choices that it suggests.

mod calls;
mod choices;
mod sheets;

use serde_json::{Value, json};

use crate::support::*;

/// Has every call to the tracker answered with this.
fn tracker_says(proxy: &Proxy, answer: impl ToString) {
    let answer = answer.to_string();
    proxy.upstream.does_chores(move |_| Answer::Text(answer.clone()));
}

fn tracker_changes(proxy: &Proxy, changes: &Value) {
    tracker_says(proxy, json!({ "changes": changes }));
}

fn adventure(proxy: &Proxy) -> Chat {
    proxy.started(&plain_card(), json!({ "tracker": "adventure" }))
}

fn tracker_calls(proxy: &Proxy) -> Vec<Value> {
    proxy.upstream.chores.lock().iter().map(|(_, body)| body.clone()).collect()
}

/// Returns what the last call to the tracker was asked about.
fn last_tracker_input(proxy: &Proxy) -> String {
    text_of(tracker_calls(proxy).last().unwrap()["messages"].as_array().unwrap().last().unwrap())
}
