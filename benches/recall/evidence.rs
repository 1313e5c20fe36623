//! The share of a question's labelled evidence that its prompt holds.

use serde_json::{Value, json};

use crate::support::{Chat, Proxy, merged, plain_card, read_json, wait_until};

const CONTEXT: &str = "context_tokens = 3200";

/// `file` is `{chats: [{messages: [TEXT], questions: [{question, evidence: [INDEX]}]}]}`.
pub fn measure(file: &str, embeddings_url: Option<&str>) {
    let embedder = embeddings_url.map(|url| format!("\n[[upstreams]]\nname = 'embedder'\nbase_url = '{url}'"));
    let proxy = Proxy::with("", &format!("{CONTEXT}{}", embedder.unwrap_or_default()));
    let mut ways = vec![("No recall", json!({ "recall_tokens": 0 })), ("Words", json!({ "recall_tokens": 1500 }))];
    if embeddings_url.is_some() {
        ways.push(("Words and meaning", json!({ "recall_tokens": 1500, "embeddings": "embedder/model" })));
    }
    let corpus = read_json(file);
    println!("| Ranking | Questions | Evidence in the prompt | By conversation |\n|---|---|---|---|");
    for (name, memory) in ways {
        let stories = corpus["chats"].as_array().unwrap();
        let shares: Vec<_> = stories.iter().map(|story| ask_all(&proxy, story, &memory)).collect();
        let each: Vec<_> = shares.iter().map(|shares| percent(shares)).collect();
        let all = shares.concat();
        println!("| {name} | {} | {} | {} |", all.len(), percent(&all), each.join(", "));
    }
}

fn percent(shares: &[f64]) -> String {
    format!("{:.1}%", 100.0 * shares.iter().sum::<f64>() / shares.len() as f64)
}

/// Each question is asked on a branch of its own, after the whole conversation.
fn ask_all(proxy: &Proxy, story: &Value, memory: &Value) -> Vec<f64> {
    let messages: Vec<_> = story["messages"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let mut chat =
        proxy.chat(&plain_card(), json!({ "memory": merged(memory.clone(), json!({ "chronicle": false })) }));
    chat.fields["stream"] = false.into();
    for (message, role) in messages.iter().zip(["user", "assistant"].into_iter().cycle()) {
        chat.push(role, *message);
    }
    chat.say(
        proxy,
        "And so?",
        "That is all that has happened so far, from the first day to this one. Ask me anything.",
    );
    if memory["embeddings"].is_string() {
        wait_until(|| proxy.get(&format!("sessions/{}/memory", chat.session))["unembedded"] == 0);
    }
    let ask = |question: &Value| {
        let mut branch = Chat { window: 3, ..chat.clone() };
        branch.say(proxy, question["question"].as_str().unwrap(), "Let me think.");
        let prompt = spaced(&proxy.upstream.prompt());
        proxy.upstream.requests.lock().clear();
        let evidence = question["evidence"].as_array().unwrap();
        let quoted = evidence.iter().filter(|at| is_quoted(messages[at.as_u64().unwrap() as usize], &prompt));
        quoted.count() as f64 / evidence.len() as f64
    };
    story["questions"].as_array().unwrap().iter().map(ask).collect()
}

/// Whether the prompt holds at least half of what follows the speaker's name, by its sentences, word for word.
fn is_quoted(message: &str, prompt: &str) -> bool {
    let said = spaced(message.split_once(": ").map_or(message, |(_, said)| said));
    let sentences = said.split_inclusive(['.', '!', '?']);
    2 * sentences.filter(|sentence| prompt.contains(sentence.trim())).map(str::len).sum::<usize>() >= said.len()
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
