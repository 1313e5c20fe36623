//! Data of every released format opens, and data of a newer one is left alone.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// A proxy whose data folder holds the database in a dump.
fn restored(dump: &str, upstream_settings: &str) -> Proxy {
    restored_from(&read_dump(dump), upstream_settings)
}

fn read_dump(dump: &str) -> String {
    std::fs::read_to_string(format!("tests/formats/{dump}.sql")).unwrap()
}

fn restored_from(sql: &str, upstream_settings: &str) -> Proxy {
    let mut proxy = Proxy::with("data_dir = 'data'", upstream_settings);
    proxy.kill();
    std::fs::remove_dir_all(proxy.database().parent().unwrap()).unwrap();
    std::fs::create_dir(proxy.database().parent().unwrap()).unwrap();
    rusqlite::Connection::open(proxy.database()).unwrap().execute_batch(sql).unwrap();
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
    play_on("1-stories", &[]);
    assert_eq!(restored("1-stories", "").get("library/mira/grants")["grants"][0]["approved"], true);
}

/// The stories are a player's: a game with a pin and a note, one with a chapter and recall, and a group.
#[test]
fn every_kind_of_story_of_format_2_goes_on_as_it_would_have() {
    let sleeping_lore = ["The lamp burns whale oil."];
    let muted_member = ["[Mira]", "Mira keeps the lighthouse for Sam.", "A storm is coming."];
    play_on("2-stories", &[("game", &sleeping_lore), ("group", &muted_member)]);
    let proxy = restored("2-stories", "");
    assert_eq!(proxy.get("library/mira/revisions")["data"].as_array().unwrap().len(), 2);
    assert_eq!(proxy.get("ledger?from=2026-01-01")["data"][0]["player"], "Sam");
}

#[test]
fn a_profile_of_format_2_that_said_depth_for_keep_still_opens() {
    let dump = read_dump("2-stories").replace(r#"'{"card":"pia"}'"#, r#"'{"card":"pia","depth_injections":"depth"}'"#);
    let profile = restored_from(&dump, "").get("profiles/pia");
    assert_eq!(json!([profile["depth_injections"], profile["own"]]), json!(["keep", ["card", "depth_injections"]]));
}

/// The release that made a dump also recorded the prompt and the state of each story's next turn.
///
/// `surplus` has, for some stories, the lines which that release sent and `authored` does not.
fn play_on(dump: &str, surplus: &[(&str, &[&str])]) {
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
        let mut recorded = texts(story["prompt"].as_array().unwrap());
        for (lines, _) in &mut recorded {
            lines.retain(|line| !surplus.iter().any(|(story, own)| story == name && own.contains(&&**line)));
        }
        assert_eq!(texts(&proxy.upstream.messages()), recorded, "{name}");
        assert_eq!(chat.state(&proxy), story["state"], "{name}");

        let turns = proxy.get(&format!("sessions/{}", chat.session))["turns"].as_array().unwrap().len();
        for number in 1..turns {
            assert!(chat.turn(&proxy, number)["prompt"][0].is_object(), "turn {number} of {name}");
        }
        assert_eq!(chat.turn(&proxy, turns)["exact"], true, "{name}");
    }
}

/// Each message's role and lines, less the proxy's own tags and what it says of them, and all else that it carries.
fn texts(messages: &[Value]) -> Vec<(BTreeSet<String>, Value)> {
    let framing = r"Text in(side)? <context>.*|The story so far:|</?(context|lore|recalled|story_so_far)>";
    let framing = regex::Regex::new(framing).unwrap();
    let read = |message: &Value| {
        let text = framing.replace_all(&text_of(message), "").into_owned();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        let pictures = message["content"]
            .as_array()
            .map(|parts| parts.iter().filter(|part| part["type"] != "text").collect::<Vec<_>>());
        (lines, merged(message.clone(), json!({ "content": pictures })))
    };
    messages.iter().map(read).collect()
}

#[test]
fn a_session_of_format_1_keeps_its_settings_and_loses_the_reasoning_in_its_replies() {
    let dump = read_dump("1").replace("\"text\":\"He pockets", "\"text\":\"<think>A kraken.</think>He pockets");
    let proxy = restored_from(&dump, "");
    let mut chat = Chat::new("ferry-of-ash");
    let reply = "He rows.<UpdateVariable>_.add('oil', -5);</UpdateVariable>";
    let shown = chat.push("assistant", "He pockets the fare.").say(&proxy, "Onward.", reply);
    assert!(dump.contains("kraken") && proxy.upstream.prompt().contains("[assistant]\nHe pockets the fare."));
    assert!(chat.state(&proxy)["oil"] == 28 && !shown.contains('◈'), "{shown}");
}

#[test]
fn a_reply_of_format_2_was_read_when_it_came_and_stays_as_it_is() {
    let reply = "Pia nods.</think>";
    let proxy = restored_from(&read_dump("2-stories").replace("'Pia nods.", &format!("'{reply}")), "");
    let database = rusqlite::Connection::open(proxy.database()).unwrap();
    let count = "SELECT count(*) FROM nodes WHERE text LIKE ? || '%'";
    assert!(database.query_row(count, [reply], |row| row.get::<_, i64>(0)).unwrap() > 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgresql_is_migrated_from_format_2() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    chat.say(&proxy, "Any news?", "Only fog.");
    proxy.kill();
    let config = proxy.config();
    // As the rows of a story that began in format 1 are.
    let ageing = "DELETE FROM format WHERE format = 3;
        UPDATE nodes SET text = '<think>A kraken.</think>' || text WHERE text = 'Only fog.';
        UPDATE casts SET manifest = (manifest::jsonb #- '{settings,status}')::text";
    run_sql_in(config.split('\'').find(|value| value.starts_with("postgres://")).unwrap(), ageing);
    proxy.restart();
    assert_eq!(chat.say(&proxy, "I jump.", "Ouch.<UpdateVariable>_.add('hp', -1);</UpdateVariable>"), "Ouch.");
    assert!(proxy.upstream.prompt().contains("[assistant]\nOnly fog."));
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
