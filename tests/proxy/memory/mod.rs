//! Recall, pins and the chronicle, through a running proxy.

mod pauses;

use serde_json::{Value, json};

use crate::support::*;

/// Plays enough for a small context to be cut several times.
fn pass_time(proxy: &Proxy, chat: &mut Chat) {
    for number in 0..20 {
        chat.say(
            proxy,
            &format!("Day {number}."),
            format!("Night {number}. {}", "Waves roll in. ".repeat(50)).as_str(),
        );
    }
}

fn memory(proxy: &Proxy, chat: &Chat) -> Value {
    proxy.get(&format!("sessions/{}/memory", chat.session))
}

#[test]
fn what_was_cut_is_recalled_from_this_branch_and_a_regenerate_gets_the_same_prompt() {
    let mut proxy = Proxy::with_small_context();
    let mut chat = proxy.started(&plain_card(), json!({ "memory": { "recall_tokens": 400 } }));
    chat.say(&proxy, "Где ключ от башни?", "Ключ лежит под горшком.");
    chat.regenerate(&proxy, "Ключ висит в дымоходе.");
    pass_time(&proxy, &mut chat);
    chat.say(&proxy, "Я ищу ключи.", "Ищи.");
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("дымоходе") && !prompt.contains("горшком") && !prompt.contains("Day 3."), "{prompt}");
    assert!(chat.turn(&proxy, 23)["recalled"].to_string().contains("дымоходе"));
    proxy.restart();
    chat.regenerate(&proxy, "Ищи ещё.");
    assert_eq!(proxy.upstream.prompt(), prompt);
}

#[test]
fn pins_and_chapters_are_in_the_prompt_and_survive_export_and_import() {
    let proxy = Proxy::with_small_context();
    proxy.upstream.does_chores(|_| "The tide turned.".into());
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.command(&proxy, "remember Sam's sister is Isolde.");
    chat.command(&proxy, "remember Gulls are spies.");
    chat.command(&proxy, "forget 2");
    pass_time(&proxy, &mut chat);
    let is_remembered = |prompt: String| {
        prompt.matches("Isolde").count() == 1 && prompt.contains("The tide turned.") && !prompt.contains("spies")
    };
    assert!(is_remembered(proxy.upstream.prompt()), "{}", proxy.upstream.prompt());
    assert!(proxy.upstream.chores.lock()[0].0.contains("x-agentrp-purpose: chronicle"));
    assert!(
        chat.command(&proxy, "memory").contains("The tide turned.")
            && chat.command(&proxy, "cost").contains("chronicle")
    );

    proxy.upstream.does_chores(|_| Answer::Status(503, "{}".into()));
    let mut again = chat.exported_and_resumed(&proxy);
    again.say(&proxy, "Still there?", "Still.");
    assert!(is_remembered(proxy.upstream.prompt()), "{}", proxy.upstream.prompt());
}

#[test]
fn a_failing_chronicle_costs_no_turn_and_says_why() {
    let proxy = Proxy::with_small_context();
    proxy.upstream.does_chores(|_| Answer::refusal(402, "No credit"));
    let mut chat = proxy.started(&plain_card(), json!({}));
    let began = std::time::Instant::now();
    pass_time(&proxy, &mut chat);
    wait_until(|| memory(&proxy, &chat).to_string().contains("No credit"));
    // Each failure is followed by a pause, however many turns are played meanwhile.
    const SHORTEST_PAUSE_SECONDS: u64 = 2;
    let calls = proxy.upstream.chores.lock().len() as u64;
    assert!(calls <= 1 + began.elapsed().as_secs() / SHORTEST_PAUSE_SECONDS, "{calls}");
}

#[test]
fn an_embedding_model_wakes_vectorized_lore_and_its_failure_costs_no_turn() {
    let proxy = Proxy::with_small_context();
    proxy.upstream.does_chores(|body| {
        let is_of_birds = |text: &Value| ["gull", "feather"].iter().any(|word| text.as_str().unwrap().contains(word));
        let embed =
            |(index, text)| json!({ "index": index, "embedding": if is_of_birds(text) { [1, 0] } else { [0, 1] } });
        let data: Value = body["input"].as_array().unwrap().iter().enumerate().map(embed).collect();
        Answer::Status(200, json!({ "data": data }).to_string())
    });
    let entry = |content: &str| json!({ "keys": [], "content": content, "extensions": { "vectorized": true } });
    let card = card(&[entry("Each gull is a spy."), entry("The cellar floods.")], json!({}));
    let mut chat = proxy.started(&card, json!({ "memory": { "embeddings": "main/embedder" } }));
    chat.say(&proxy, "A feather falls.", "So it does.");
    assert!(proxy.upstream.prompt().contains("is a spy") && !proxy.upstream.prompt().contains("cellar"));
    proxy.upstream.does_chores(|_| Answer::Status(500, "{}".into()));
    assert!(chat.say(&proxy, "Another feather.", "Indeed.").starts_with("Indeed."));
}
