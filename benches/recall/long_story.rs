//! What recall adds to a turn of a story of 10,000 messages.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Chat, Proxy, plain_card, read_json};

const MESSAGES: usize = 10_000;
const WARM_TURNS: usize = 40;

/// Plays the same story with recall and without, turn about, so that noise falls on both.
pub fn measure() {
    let workload = read_json("tests/workloads/long-chat.json");
    let turns = workload["turns"].as_array().unwrap();
    let line =
        |number: usize, part: &str| format!("{} (Day {number}.)", turns[number % turns.len()][part].as_str().unwrap());
    let mut proxy = Proxy::with("", "context_tokens = 32768");
    let mut chats = [json!(0), json!("auto")].map(|tokens| {
        let mut chat = proxy.chat(&plain_card(), json!({ "memory": { "recall_tokens": tokens, "chronicle": false } }));
        chat.fields["stream"] = false.into();
        for number in 0..MESSAGES / 2 {
            chat.push("user", line(number, "user")).push("assistant", line(number, "reply"));
        }
        chat.say(&proxy, "Where were we?", line(MESSAGES, "reply").as_str());
        // A client that sent all of it each time would hide recall behind the parsing.
        chat.window = 5;
        chat
    });
    let play = |chat: &mut Chat, proxy: &Proxy, number: usize| {
        let start = Instant::now();
        chat.say(proxy, &line(number, "user"), line(number, "reply").as_str());
        start.elapsed()
    };
    let mut warm = [Vec::new(), Vec::new()];
    for number in 1..=WARM_TURNS {
        for (chat, times) in chats.iter_mut().zip(&mut warm) {
            times.push(play(chat, &proxy, MESSAGES + number));
        }
    }
    println!("| Recall | Warm turn, median | First turn after a restart |\n|---|---|---|");
    for ((name, chat), mut times) in ["Off", "On"].into_iter().zip(&mut chats).zip(warm) {
        proxy.restart();
        let cold = play(chat, &proxy, 2 * MESSAGES);
        assert_eq!(proxy.upstream.prompt().contains("From earlier in this story"), name == "On");
        times.sort();
        println!("| {name} | {} | {} |", milliseconds(times[times.len() / 2]), milliseconds(cold));
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}
