//! A roleplay site's requests, sent straight to the provider and through the proxy.

use serde_json::{Value, json};

use crate::prices::{self, Bill, flattened, tokens};
use crate::support::{Chat, Proxy, read_json, text_of};

const TURNS: usize = 150;
/// The site wakes lore by the keys in this many of the last messages.
const SCANNED_MESSAGES: usize = 2;

/// Prints the bill for each of a few context sizes on the site.
pub fn compare() {
    println!(
        "| The site's context | Sent | Fresh tokens | Cached tokens | Times cheaper, cached at 1/2 | At 1/10 | At 1/50 |"
    );
    println!("|---|---|---|---|---|---|---|");
    for window in [8_000, 16_000, 32_000] {
        let (straight, alike) = play(window, json!({ "context_tokens": window }));
        let (_, by_default) = play(window, json!({}));
        let rows = [
            ("Straight", straight),
            ("Through the proxy, same context", alike),
            ("Through the proxy, default context", by_default),
        ];
        for (name, bill) in rows {
            let times = [0.5, 0.1, 0.02].map(|price| format!("{:.2}", straight.cost(price) / bill.cost(price)));
            println!("| {window} | {name} | {:.0} | {:.0} | {} |", bill.fresh, bill.cached, times.join(" | "));
        }
    }
    println!();
}

/// Returns the bill for the site's own requests, and for all that the proxy sends in their place.
fn play(window: usize, profile: Value) -> (Bill, Bill) {
    let workload = read_json("tests/workloads/long-chat.json");
    let proxy = Proxy::start();
    proxy.put("profiles/site", &profile);
    prices::write_chapters(&proxy);

    let mut story = vec![message("assistant", &named(&workload["card"]["data"]["first_mes"]))];
    let (mut straight, mut proxied) = (Bill::default(), Bill::default());
    let (mut last_request, mut last_prompt) = (String::new(), String::new());
    for (number, turn) in workload["turns"].as_array().unwrap().iter().cycle().take(TURNS).enumerate() {
        // The workload repeats, and a real story does not.
        story.push(message("user", &format!("Wren: Mile {number}. {}", named(&turn["user"]))));
        let mut chat = Chat::new("site");
        chat.history = request(&workload, &story, window);
        let sent = flattened(&chat.history);
        straight.add(&sent, &std::mem::replace(&mut last_request, sent.clone()));

        proxy.upstream.will(format!("At mile {number}: {}", named(&turn["reply"])).as_str());
        story.push(message("assistant", &chat.reply(&proxy)));
        let prompt = flattened(&proxy.upstream.messages());
        proxied.add(&prompt, &std::mem::replace(&mut last_prompt, prompt.clone()));
        proxy.upstream.requests.lock().clear();
    }
    assert_eq!(proxy.get("sessions")["data"].as_array().unwrap().len(), 1);
    proxied.fresh += prices::take_chapters(&proxy);
    (straight, proxied)
}

/// Returns the site's request: the character, the lore that is awake, a full stop, and as much of the story as fits.
fn request(workload: &Value, story: &[Value], window: usize) -> Vec<Value> {
    let card = &workload["card"]["data"];
    let mut system = format!(
        "Write Ilse's next reply, and stay in character.\n<Ilse's Persona>{}\n{}</Ilse's Persona>\n<Scenario>{}</Scenario>\n\
         <UserPersona>{}</UserPersona>\n<example_dialogs>{}</example_dialogs>",
        named(&card["description"]),
        named(&card["personality"]),
        named(&card["scenario"]),
        named(&workload["persona"]["description"]),
        named(&card["mes_example"]),
    );
    let scanned = flattened(&story[story.len().saturating_sub(SCANNED_MESSAGES)..]).to_lowercase();
    for entry in workload["books"][0]["data"]["entries"].as_object().unwrap().values() {
        let is_named = entry["key"].as_array().unwrap().iter().any(|key| scanned.contains(&named(key).to_lowercase()));
        if is_named || entry["constant"] == true {
            system += &format!("\n{}", named(&entry["content"]));
        }
    }
    let mut room = window as f64 - tokens(&system);
    let fitting = story.iter().rev().take_while(|message| {
        room -= tokens(&text_of(message));
        room >= 0.0
    });
    let kept = &story[story.len() - fitting.count()..];
    [&[message("system", &system), message("user", ".")], kept].concat()
}

fn named(text: &Value) -> String {
    text.as_str().unwrap_or_default().replace("{{char}}", "Ilse").replace("{{user}}", "Wren")
}

fn message(role: &str, text: &str) -> Value {
    json!({ "role": role, "content": text })
}
