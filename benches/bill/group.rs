//! How much of a group's prompts repeats the request before.

use serde_json::{Value, json};

use crate::mixes::Mix;
use crate::support::{Chat, Proxy, read_json};

const MEMBERS: usize = 3;
const ROUNDS: usize = 30;

/// Takes the mixes three at a time, as groups with their cards and the first one's preset.
pub fn compare(proxy: &Proxy, mixes: &[Mix]) {
    println!("\n| Group | Bytes that repeat under `authored` | Under `auto` |\n|---|---|---|");
    for (number, members) in mixes.chunks_exact(MEMBERS).enumerate() {
        let cards: Vec<_> = members.iter().map(|mix| mix.profile["card"].as_str().unwrap()).collect();
        let shares = [("authored", "verbatim"), ("auto", "main")].map(|(layout, upstream)| {
            let name = format!("group-{number}-{layout}");
            let profile = json!({
                "members": Value::from_iter(cards.iter().map(|card| json!({ "card": card }))),
                "group": { "order": "list", "mode": "join" },
                "preset": members[0].profile["preset"],
                "layout": layout,
            });
            let saved = proxy.admin("PUT", &format!("profiles/{name}"), profile.to_string().as_bytes());
            if saved.status >= 300 {
                eprintln!("left out: {}", saved.error());
                return String::new();
            }
            format!("{:.1}%", 100.0 * repeated_share(proxy, Chat::new(&name).through(upstream)))
        });
        println!("| {} | {} |", cards.join(", "), shares.join(" | "));
    }
}

/// Every member speaks in every round.
fn repeated_share(proxy: &Proxy, mut chat: Chat) -> f64 {
    let workload = read_json("tests/workloads/long-chat.json");
    let turns = workload["turns"].as_array().unwrap();
    let mut replies = turns.iter().cycle().map(|turn| turn["reply"].as_str().unwrap());
    for turn in &turns[..ROUNDS] {
        for reply in replies.by_ref().take(MEMBERS) {
            proxy.upstream.will(reply);
        }
        chat.push("user", turn["user"].clone()).reply(proxy);
        proxy.upstream.requests.lock().clear();
    }
    let session = proxy.get(&format!("sessions/{}", chat.session));
    let calls = session["turns"].as_array().unwrap();
    let bytes = |call: &Value| call["prompt_bytes"].as_f64().unwrap();
    let repeated: f64 = calls.iter().map(|call| bytes(call) * call["repeated_share"].as_f64().unwrap()).sum();
    repeated / calls.iter().map(bytes).sum::<f64>()
}
