//! How much of a group's prompts repeats an earlier request.

use serde_json::{Value, json};

use crate::meaning;
use crate::mixes::Mix;
use crate::short::CONTEXT_TOKENS;
use crate::support::{Chat, Proxy, read_json};

const MEMBERS: usize = 3;
const ROUNDS: usize = 30;

/// Takes the mixes three at a time, as groups with their cards and the first one's preset.
///
/// Panics if a prompt of `auto` does not hold the text of `authored`.
pub fn compare(proxy: &Proxy, mixes: &[Mix]) {
    let spoken_name = |card: &&str| {
        let data = &proxy.get(&format!("library/{card}/document"))["data"];
        let nickname = data["nickname"].as_str().filter(|nickname| !nickname.is_empty());
        nickname.or(data["name"].as_str()).unwrap().to_owned()
    };
    let mut checked = 0;
    println!(
        "\n| Group | `authored`: the last request | Any of the last round | `auto`: the last request | Any of the last round |\n|---|---|---|---|---|"
    );
    for (number, members) in mixes.chunks_exact(MEMBERS).enumerate() {
        let cards: Vec<_> = members.iter().map(|mix| mix.profile["card"].as_str().unwrap()).collect();
        let shares = [("authored", "verbatim"), ("auto", "main")].map(|(layout, upstream)| {
            let name = format!("group-{number}-{layout}");
            let profile = json!({
                "members": Value::from_iter(cards.iter().map(|card| json!({ "card": card }))),
                "group": { "order": "list", "mode": "join" },
                "preset": members[0].profile["preset"],
                "context_tokens": CONTEXT_TOKENS,
                "layout": layout,
            });
            let saved = proxy.admin("PUT", &format!("profiles/{name}"), profile.to_string().as_bytes());
            if saved.status >= 300 {
                eprintln!("left out: {}", saved.error());
                return String::new();
            }
            let mut chat = Chat::new(&name).through(upstream);
            let prompts = play(proxy, &mut chat);
            if layout == "auto" {
                let items = Vec::from_iter(members.iter().flat_map(Mix::items));
                checked += meaning::check(proxy, &chat, &items, &Vec::from_iter(cards.iter().map(spoken_name)));
            }
            [1, MEMBERS].map(|kept| format!("{:.1}%", 100.0 * repeated_share(&prompts, kept))).join(" | ")
        });
        println!("| {} | {} |", cards.join(", "), shares.join(" | "));
    }
    println!("\nAll {checked} prompts of `auto` hold the text of `authored`.\n");
}

/// Returns every prompt. Every member speaks in every round.
fn play(proxy: &Proxy, chat: &mut Chat) -> Vec<String> {
    let workload = read_json("tests/workloads/long-chat.json");
    let turns = workload["turns"].as_array().unwrap();
    let mut replies = turns.iter().cycle().map(|turn| turn["reply"].as_str().unwrap());
    for turn in &turns[..ROUNDS] {
        for reply in replies.by_ref().take(MEMBERS) {
            proxy.upstream.will(reply);
        }
        chat.push("user", turn["user"].clone()).reply(proxy);
    }
    proxy.upstream.requests.lock().drain(..).map(|(_, body)| body["messages"].to_string()).collect()
}

/// The share of the prompts' bytes that a cache holds, if it keeps the last `kept` of them.
fn repeated_share(prompts: &[String], kept: usize) -> f64 {
    let repeated = |(index, prompt): (usize, &String)| {
        let shared =
            |earlier: &String| prompt.bytes().zip(earlier.bytes()).take_while(|(now, before)| now == before).count();
        prompts[index.saturating_sub(kept)..index].iter().map(shared).max().unwrap_or(0)
    };
    prompts.iter().enumerate().map(repeated).sum::<usize>() as f64
        / prompts.iter().map(String::len).sum::<usize>() as f64
}
