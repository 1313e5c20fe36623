//! The extra call for an update that a reply left out.

use super::*;

fn repairing(proxy: &Proxy, card: &Value) -> Chat {
    proxy.upstream.does_chores(|_| hurt("Here it is.", 5).into());
    proxy.started(card, json!({ "repair_updates": true }))
}

#[test]
fn a_missing_cut_off_or_refused_update_is_replaced_and_the_model_sees_the_good_one() {
    let proxy = Proxy::start();
    for broken in ["", "<UpdateVariable>\n_.add('hp',", "<UpdateVariable>_.add('health', -5);</UpdateVariable>"] {
        let mut chat = repairing(&proxy, &game_card());
        assert_eq!(chat.say(&proxy, "I jump.", &*format!("You fall.{broken}")), "You fall.\n\n◈ `hp 50 → 45`");
        chat.say(&proxy, "Again.", hurt("You fall again.", 1));
        assert_eq!(replies(&proxy), ["You fall.\n<UpdateVariable>\n_.add('hp', -5);\n</UpdateVariable>"]);
        assert_eq!(chat.state(&proxy)["hp"], 44);
    }
    assert_eq!(proxy.upstream.chores.lock().len(), 3);
}

#[test]
fn the_call_is_small_and_goes_to_the_model_for_chores() {
    let proxy = Proxy::start();
    proxy.upstream.does_chores(|_| hurt("", 5).into());
    let rules =
        json!({ "comment": "[mvu_update] rules", "constant": true, "content": "A fall costs {{user}} health." });
    let settings = json!({ "repair_updates": true, "chores": "main/small" });
    let mut chat = proxy.started(&card(&[initvar("hp: 50"), rules], json!({})), settings);
    chat.say(&proxy, "I climb.", hurt("You climb.", 1));
    chat.say(&proxy, "I jump.", "You fall.");
    let [(head, body)] = &proxy.upstream.chores.lock()[..] else { panic!() };
    assert!(head.contains("x-agentrp-purpose: repair") && body["model"] == "small");
    let prompt = body["messages"].to_string();
    for wanted in ["A fall costs Sam health.", r#"hp\":49"#, "I jump.", "You fall."] {
        assert!(prompt.contains(wanted), "{wanted}: {prompt}");
    }
    assert!(!prompt.contains("lighthouse") && !prompt.contains("climb"), "{prompt}");
}

#[test]
fn no_call_is_made_for_an_empty_block_a_story_with_no_state_or_a_preview() {
    let proxy = Proxy::start();
    repairing(&proxy, &game_card()).say(&proxy, "I rest.", "You rest.<UpdateVariable>\n</UpdateVariable>");
    repairing(&proxy, &plain_card()).say(&proxy, "I rest.", "You rest.");
    repairing(&proxy, &game_card()).through("preview").push("user", "I rest.").reply(&proxy);
    assert!(proxy.upstream.chores.lock().is_empty());
}

#[test]
fn a_failed_call_costs_the_update_alone_and_is_told() {
    let proxy = Proxy::start();
    let mut chat = repairing(&proxy, &game_card());
    proxy.upstream.does_chores(|_| Answer::refusal(500, "overloaded"));
    let shown = chat.say(&proxy, "I jump.", "You fall.");
    assert!(shown.starts_with("You fall.\n\n*(agentrp: the extra call") && shown.contains("overloaded"), "{shown}");
    proxy.upstream.does_chores(|_| "I cannot tell.".into());
    assert!(chat.say(&proxy, "Again.", "You slip.").contains("held no update"));
    assert_eq!((replies(&proxy), &chat.state(&proxy)["hp"]), (vec!["You fall.".to_owned()], &json!(50)));
}
