//! Data of every released format opens, and data of a newer one is left alone.

use serde_json::json;

use crate::support::*;

/// A proxy whose data folder holds the database in a dump.
fn restored(dump: &str, upstream_settings: &str) -> Proxy {
    let mut proxy = Proxy::with("data_dir = 'data'", upstream_settings);
    proxy.kill();
    std::fs::remove_dir_all(proxy.database().parent().unwrap()).unwrap();
    std::fs::create_dir(proxy.database().parent().unwrap()).unwrap();
    let sql = std::fs::read_to_string(format!("tests/formats/{dump}.sql")).unwrap();
    rusqlite::Connection::open(proxy.database()).unwrap().execute_batch(&sql).unwrap();
    proxy.restart();
    proxy
}

/// The dump holds the sample game, after one turn and one `/rp set`.
#[test]
fn the_sample_game_of_format_1_plays_on() {
    let proxy = restored("1", "");
    let mut chat = Chat::new("ferry-of-ash");
    chat.push("assistant", "He pockets the fare.").push("user", "Onward.").reply(&proxy);
    assert!(proxy.upstream.prompt().contains("[user]\nI pay."));
    assert_eq!([&chat.state(&proxy)["coins"], &chat.state(&proxy)["oil"]], [&json!(10), &json!(33)]);
    assert_eq!(proxy.admin("GET", "library/ferry-of-ash/original", b"").json()["data"]["nickname"], "Corvin");
    assert_eq!(proxy.get("library/ferry-of-ash/grants")["grants"][0]["approved"], true);
}

#[test]
fn every_kind_of_story_of_format_1_goes_on_as_it_would_have() {
    play_on("1-stories");
    assert_eq!(restored("1-stories", "").get("library/mira/grants")["grants"][0]["approved"], true);
}

/// The stories are a player's: a game with a pin and a note, one with a chapter and recall, and a group.
#[test]
fn every_kind_of_story_of_format_2_goes_on_as_it_would_have() {
    play_on("2-stories");
    let proxy = restored("2-stories", "");
    assert_eq!(proxy.get("library/mira/revisions")["data"].as_array().unwrap().len(), 2);
    assert_eq!(proxy.get("ledger?from=2026-01-01")["data"][0]["player"], "Sam");
}

/// The release that made a dump also recorded the prompt and the state of each story's next turn.
fn play_on(dump: &str) {
    let stories = read_json(format!("tests/formats/{dump}.json"));
    for (name, story) in stories.as_object().unwrap() {
        let is_tiny = story["fields"]["model"].as_str().unwrap().ends_with("@tiny");
        let proxy = restored(dump, if is_tiny { "context_tokens = 3200" } else { "" });
        let mut chat = Chat::new(story["fields"]["model"].as_str().unwrap().trim_end_matches("@tiny"));
        if let Some(key) = story["key"].as_str() {
            chat = chat.with_header(("authorization", format!("Bearer {key}").leak()));
        }
        chat.fields = merged(story["fields"].clone(), chat.fields);
        chat.history = story["history"].as_array().unwrap().clone();
        if chat.history.last().unwrap()["role"] != "tool" {
            chat.push("user", "Onward.");
        }
        proxy.upstream.will(&*format!("So ends {name}.\n<UpdateVariable>\n_.add('hp', -1);\n</UpdateVariable>"));
        chat.reply(&proxy);
        assert_eq!(chat.session, story["session"], "{name}");
        assert_eq!(json!(proxy.upstream.messages()), story["prompt"], "{name}");
        assert_eq!(chat.state(&proxy), story["state"], "{name}");

        let turns = proxy.get(&format!("sessions/{}", chat.session))["turns"].as_array().unwrap().len();
        for number in 1..=turns {
            assert_eq!(chat.turn(&proxy, number)["exact"], true, "turn {number} of {name}");
        }
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let mut proxy = Proxy::on_sqlite();
    proxy.kill();
    rusqlite::Connection::open(proxy.database()).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(proxy.database()).unwrap();
    let output = command(proxy.folder.path()).args(["--config", "config.toml"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("format 999"));
    assert_eq!(std::fs::read(proxy.database()).unwrap(), before);
}
