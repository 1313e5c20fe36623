//! Values that are set by hand.

use super::*;

#[test]
fn a_value_outlives_the_reply_before_it_unless_that_had_changed_it() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    // In another order, as some programs write JSON.
    chat.admin(&proxy, "PUT", "state", &json!({ "stat_data": { "place": "tower", "hp": 99 } }));
    let shown = chat.regenerate(&proxy, hurt("You land.", 1));
    assert_eq!(chat.state(&proxy), json!({ "hp": 49, "place": "tower" }));
    assert!(shown.contains("`hp` went with the last reply") && !shown.contains("`place`"), "{shown}");
}

#[test]
fn a_command_in_the_chat_goes_with_the_reply_above_it_and_the_player_is_told_once() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    chat.command(&proxy, "set place tower");
    assert!(!chat.say(&proxy, "I climb.", "Up.").contains("by hand"));
    assert_eq!(chat.state(&proxy)["place"], "tower");

    chat.history.truncate(chat.history.len() - 4);
    let shown = chat.regenerate(&proxy, hurt("You land.", 1));
    assert!(shown.contains("`place` stays on the branch where you set it"), "{shown}");
    assert_ne!(chat.state(&proxy)["place"], "tower");
    assert!(!chat.say(&proxy, "I rest.", "Quiet.").contains("by hand"));

    chat.command(&proxy, "set place cellar");
    let shown = chat.say(&proxy, "/rp redo", "Still.");
    assert_eq!(shown.matches("`place` stays on the branch").count(), 1, "{shown}");
}

#[test]
fn a_value_outlives_the_stages_buttons() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game_card(), json!({}));
    chat.command_on_stage(&proxy, "set place cellar");
    chat.act(&proxy, &json!({ "chooseGreeting": { "index": 1 } })).ok();
    assert_eq!(chat.state(&proxy)["place"], "cellar");
    chat.say(&proxy, "I jump.", hurt("You fall.", 5));
    let last = || chat.staged(&proxy).pop().unwrap()["node"].take();
    let first = last();
    proxy.upstream.will(hurt("You land.", 1));
    chat.act(&proxy, &json!({ "regenerate": {} })).ok();
    chat.command_on_stage(&proxy, "set place tower");
    chat.act(&proxy, &json!({ "swipe": { "node": first } })).ok();
    assert_eq!(chat.state(&proxy), json!({ "hp": 45, "place": "tower" }));
    chat.command_on_stage(&proxy, "set hp 1");
    let told = chat.act(&proxy, &json!({ "takeBack": { "node": last() } })).ok().json();
    assert_eq!(chat.state(&proxy), json!({ "hp": 50, "place": "tower" }));
    assert!(told["notices"][0].as_str().unwrap().contains("<code>hp</code> went with the last reply"), "{told}");
}

#[test]
fn a_new_variable_is_made_only_where_the_card_allows_it() {
    let proxy = Proxy::start();
    let state = "mira: {trust: 1}\nbag: {$meta: {extensible: true}}";
    let mut chat = proxy.started(&card(&[initvar(state)], json!({})), json!({}));
    for path in ["trsut", "mira.trsut"] {
        assert!(chat.command(&proxy, &format!("set {path} 50")).contains("the nearest is mira.trust"));
    }
    chat.command(&proxy, "set bag[\"dry rope\"] = long");
    assert_eq!(chat.state(&proxy), json!({ "mira": { "trust": 1 }, "bag": { "dry rope": "long" } }));
    assert!(proxy.started(&plain_card(), json!({})).command(&proxy, "set hp 5").contains("no game state"));
}

#[test]
fn a_schema_decides_which_variables_may_be_made() {
    let proxy = Proxy::start();
    let script =
        "import { registerMvuSchema } from 'https://testingcf.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js';
        $(() => registerMvuSchema(z.object({ hp: z.number(), bag: z.record(z.string(), z.number()) })));";
    let mut chat = proxy.started(&card(&[initvar("hp: 5\nbag: {}")], scripts(&[script])), json!({}));
    assert!(chat.command(&proxy, "set ph 1").contains("the nearest is hp"));
    chat.command(&proxy, "set bag.rope 2");
    assert_eq!(chat.state(&proxy), json!({ "hp": 5, "bag": { "rope": 2 } }));
}
