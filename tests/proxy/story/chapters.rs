//! Correcting and clearing chapters. `history_property` has them follow edits.

use super::*;

/// Plays until a chapter is in the prompt.
fn told_story(proxy: &Proxy) -> Chat {
    proxy.upstream.does_chores(|_| "WRITTEN".into());
    let mut chat = proxy.started(&plain_card(), json!({ "memory": { "recall_tokens": 0 } }));
    play_until(proxy, &mut chat, "WRITTEN");
    chat
}

fn play_until(proxy: &Proxy, chat: &mut Chat, wanted: &str) {
    wait_until(|| {
        let day = chat.history.len();
        chat.say(proxy, &format!("Day {day}."), &*format!("Night {day}. {}", "Waves roll in. ".repeat(50)));
        proxy.upstream.prompt().contains(wanted)
    });
}

#[test]
fn a_correction_outlives_a_regenerate_and_an_export_and_is_kept_aside_when_its_messages_change() {
    let proxy = Proxy::with_small_context();
    let mut chat = told_story(&proxy);
    chat.say(&proxy, "And?", "So.");
    chat.command_on_stage(&proxy, "memory 1 CORRECTED");
    chat.regenerate(&proxy, "Thus.");
    assert_eq!(in_prompt(&proxy, "CORRECTED").len(), 1);
    chat.exported_and_resumed(&proxy).say(&proxy, "Still?", "Still.");
    assert_eq!(in_prompt(&proxy, "CORRECTED").len(), 1);

    chat.history[2]["content"] = "Another first day.".into();
    assert!(chat.say(&proxy, "Then?", "Well.").contains("a chapter that you corrected"));
    assert_eq!(in_prompt(&proxy, "CORRECTED").len(), 0);
    assert!(!chat.say(&proxy, "And then?", "Rain.").contains("a chapter that you corrected"));

    let outdated = |chat: &Chat| chat.admin(&proxy, "GET", "memory", &Value::Null)["outdated_corrections"].take();
    assert_eq!(outdated(&chat)[0]["text"], "CORRECTED");
    assert_eq!(outdated(&chat.exported_and_resumed(&proxy))[0]["text"], "CORRECTED");
    assert!(chat.command(&proxy, "memory").contains("CORRECTED"));
    wait_until(|| {
        chat.say(&proxy, "Go on.", &*format!("Rain {}.", chat.history.len()));
        chat.admin(&proxy, "GET", "memory", &Value::Null)["chapters"][0]["start"] == 0
    });
    chat.command(&proxy, "memory 1 MENDED");
    assert_eq!(outdated(&chat), json!([]));
}

#[test]
fn an_empty_list_clears_the_chapters_and_they_are_written_again() {
    let proxy = Proxy::with_small_context();
    let mut chat = told_story(&proxy);
    proxy.upstream.does_chores(|_| "ANEW".into());
    assert_eq!(chat.admin(&proxy, "PATCH", "memory", &json!({ "chapters": [] }))["chapters"], json!([]));
    chat.regenerate(&proxy, "Thus.");
    assert_eq!(in_prompt(&proxy, "WRITTEN").len(), 0);
    play_until(&proxy, &mut chat, "ANEW");
}

#[test]
fn a_chapter_that_is_cut_off_is_a_failure() {
    let proxy = Proxy::with_small_context();
    let cut_off =
        |_: &Value| Answer::Events(vec![Answer::delta(json!({ "content": "HALF told." })), Answer::end("length")]);
    proxy.upstream.does_chores(cut_off);
    let mut chat = proxy.started(&plain_card(), json!({}));
    play_until(&proxy, &mut chat, "Day 40.");
    let memory = || chat.admin(&proxy, "GET", "memory", &Value::Null).to_string();
    wait_until(|| memory().contains("token limit"));
    assert!(!memory().contains("HALF"));
}
