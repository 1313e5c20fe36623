//! The commands that steer a story or report on it.

use super::*;

fn copies(proxy: &Proxy, text: &str) -> usize {
    proxy.upstream.prompt().matches(text).count()
}

#[test]
fn a_note_is_in_every_prompt_of_its_branch_until_it_is_removed() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    assert!(chat.command(&proxy, "note").contains("no author's note"));
    chat.say(&proxy, "One.", "First.");
    chat.command(&proxy, "note It rains on {{user}}.");
    for line in ["Two.", "Three."] {
        chat.say(&proxy, line, "Yes.");
        assert_eq!(copies(&proxy, "It rains on Sam."), 1);
    }
    assert!(chat.command(&proxy, "note").contains("It rains"));
    assert!(chat.command(&proxy, &format!("note {}", "a".repeat(40_000))).contains("nothing was changed"));
    chat.command(&proxy, "note off");
    chat.say(&proxy, "Four.", "Dry.");
    assert_eq!(copies(&proxy, "rains"), 0);
}

#[test]
fn an_instruction_is_for_one_reply_and_its_regenerates() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    assert!(chat.command(&proxy, "ooc").contains("Write the instruction"));
    assert_eq!(chat.say(&proxy, "/rp ooc Hurt me.", hurt("You fall.", 5)), "You fall.\n\n◈ `hp 50 → 45`");
    assert_eq!(copies(&proxy, "Hurt me."), 1);
    chat.regenerate(&proxy, hurt("You slip.", 1));
    assert_eq!((copies(&proxy, "Hurt me."), copies(&proxy, "You fall.")), (1, 0));
    chat.say(&proxy, "Ouch.", "Yes.");
    assert_eq!((copies(&proxy, "Hurt me."), copies(&proxy, "You slip.")), (0, 1));
    assert_eq!(chat.state(&proxy)["hp"], 49);
}

#[test]
fn a_draft_follows_the_hint_and_changes_nothing() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({ "status": "full" }));
    assert_eq!(chat.say(&proxy, "/rp impersonate be bold", hurt("Sam: I climb the stair.", 5)), "I climb the stair.");
    assert_eq!(copies(&proxy, "be bold"), 1);
    chat.say(&proxy, "I sit.", "You sit.");
    assert_eq!((copies(&proxy, "climb"), copies(&proxy, "be bold")), (0, 0));
    assert_eq!(chat.state(&proxy)["hp"], 50);
}

#[test]
fn a_persona_is_changed_for_this_story_only() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    assert!(chat.command(&proxy, "persona").contains("Sam"));
    chat.command(&proxy, "persona Wren");
    assert!(chat.command(&proxy, "persona Wren").starts_with("Nothing was changed"));
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    assert_eq!((copies(&proxy, "lighthouse for Wren"), &chat.state(&proxy)["hp"]), (1, &json!(40)));
    Chat::new(chat.model()).say(&proxy, "Hello.", "Evening.");
    assert_eq!(copies(&proxy, "lighthouse for Sam"), 1);
}

#[test]
fn a_module_is_switched_by_part_of_its_name() {
    let proxy = Proxy::start();
    let prompt = |id: &str, name: &str| json!({ "identifier": id, "name": name, "role": "system", "content": format!("RULE-{id}") });
    let order =
        [("a", true), ("b", false), ("chatHistory", true)].map(|(id, on)| json!({ "identifier": id, "enabled": on }));
    let preset = json!({
        "prompts": [prompt("a", "Style: terse"), prompt("b", "Style: lush"), { "identifier": "chatHistory", "marker": true }],
        "prompt_order": [{ "character_id": 100_001, "order": order }],
    });
    let mut chat = proxy.started(&plain_card(), json!({ "preset": proxy.add(&preset) }));
    assert!(chat.command(&proxy, "module").contains("on  Style: terse\noff Style: lush"));
    assert!(chat.command(&proxy, "module style on").starts_with("Several prompts match"));
    assert!(chat.command(&proxy, "module grim on").contains("no prompt of that name"));
    assert!(chat.command(&proxy, "module terse on").starts_with("Nothing was changed"));
    chat.command(&proxy, "module terse off");
    chat.command(&proxy, "module LUSH on");
    chat.say(&proxy, "One.", "First.");
    assert_eq!((copies(&proxy, "RULE-a"), copies(&proxy, "RULE-b")), (0, 1));
    assert!(proxy.started(&plain_card(), json!({})).command(&proxy, "module").contains("no preset"));
}

#[test]
fn chats_lists_only_the_players_own_and_each_can_be_resumed() {
    let proxy = Proxy::start();
    let mut earlier = proxy.started(&game_card(), json!({}));
    earlier.say(&proxy, "I jump.", hurt("You fall.", 5));
    let mut stranger = Chat::new(earlier.model());
    stranger.fields["user"] = "someone else".into();
    assert!(stranger.command(&proxy, "chats").contains("no other chat"));

    let mut chat = Chat::new(earlier.model());
    let listed = chat.command(&proxy, "chats");
    assert!(listed.contains(&earlier.session) && listed.contains("You fall.") && !listed.contains("_.add"), "{listed}");
    chat.command(&proxy, &format!("resume {}", earlier.session));
    chat.say(&proxy, "Again.", hurt("You fall again.", 5));
    assert_eq!(chat.state(&proxy)["hp"], 40);
}

#[test]
fn cost_adds_up_every_branch_and_what_the_cache_saved() {
    let proxy = Proxy::with("", "prices = { input = 1000.0, cached = 200.0, output = 2000.0 }");
    let mut chat = proxy.started(&plain_card(), json!({}));
    assert!(chat.command(&proxy, "cost").starts_with("No model has been called"));
    chat.say(&proxy, "One.", "First.");
    chat.regenerate(&proxy, "Again.");
    let answer = chat.command(&proxy, "cost");
    // Each call has 11 tokens in, 5 of them cached, and 7 out.
    for wanted in ["Tokens sent: 22, of which 45%", "Tokens written: 14", "Cost: 0.0420; the cache saved 0.0080"] {
        assert!(answer.contains(wanted), "{answer}");
    }
}

#[test]
fn a_mistyped_command_suggests_the_right_one_and_reports_no_tokens() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    for (typed, meant) in [("stat", "state"), ("ntoe hello", "note"), ("imp", "impersonate"), ("modules", "module")] {
        assert!(chat.command(&proxy, typed).contains(&format!("Did you mean `/rp {meant}")), "{typed}");
    }
    assert!(chat.command(&proxy, "xyzzy").contains("`/rp help all`"));
    chat.fields["stream"] = false.into();
    assert_eq!(chat.push("user", "/rp help").request(&proxy).json()["usage"]["total_tokens"], 0);
    assert!(proxy.upstream.requests.lock().is_empty());
}

#[test]
fn an_empty_message_lets_the_story_go_on() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Any news?", "Only fog.");
    for reply in ["The fog lifts.", "A ship comes."] {
        assert_eq!(chat.say(&proxy, "", reply), reply);
        let messages = proxy.upstream.messages();
        assert!(messages.iter().all(|message| !text_of(message).trim().is_empty()), "{messages:?}");
        assert_eq!(messages.last().unwrap()["role"], "user");
    }
    assert_eq!((copies(&proxy, "Only fog."), copies(&proxy, "The fog lifts.")), (1, 1));
}

#[test]
fn a_preview_changes_nothing_and_is_in_no_later_prompt() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let mut preview = chat.clone().through("preview");
    assert!(preview.push("user", "Again.").reply(&proxy).contains("_.add('hp', -5)"));
    chat.history = preview.history;
    assert_eq!(chat.say(&proxy, "I rest.", "You rest."), "You rest.");
    assert_eq!((copies(&proxy, "keeps the lighthouse"), &chat.state(&proxy)["hp"]), (1, &json!(45)));
}
