//! Data of every released format opens, and data of a newer one is left alone.

mod format_3;

use serde_json::json;

use crate::support::*;

/// The dump holds the sample game, after one turn and one `/rp set`.
#[test]
fn the_sample_game_of_format_1_plays_on() {
    let proxy = restored("1", "");
    let mut chat = Chat::new("ferry-of-ash");
    chat.push("user", "I pay.").push("assistant", "He pockets the fare.").push("user", "Onward.").reply(&proxy);
    assert_eq!([&chat.state(&proxy)["coins"], &chat.state(&proxy)["oil"]], [&json!(10), &json!(33)]);
    assert_eq!(proxy.admin("GET", "library/ferry-of-ash/original", b"").json()["data"]["nickname"], "Corvin");
    assert_eq!(proxy.get("library/ferry-of-ash/grants")["grants"][0]["approved"], true);
}

#[test]
fn a_grant_of_format_1_stays_approved() {
    assert_eq!(restored("1-stories", "").get("library/mira/grants")["grants"][0]["approved"], true);
}

#[test]
fn the_revisions_and_the_ledger_of_format_2_are_kept() {
    let proxy = restored("2-stories", "");
    assert_eq!(proxy.get("library/mira/revisions")["data"].as_array().unwrap().len(), 2);
    assert_eq!(proxy.get("ledger?from=2026-01-01")["data"][0]["player"], "Sam");

    let things = proxy.get("players/Sam/removal");
    assert!(things["sessions"] != 0 && things["ledger_calls"] != 0, "{things}");
    proxy.put("players/Sam/name", &json!({ "name": "Samuel" }));
    assert_eq!(proxy.get("players/Samuel/removal"), things);
}

#[test]
fn a_problem_that_format_2_stored_in_english_shows_in_any_language() {
    let detail = "_.set('x', 1);: the path does not exist";
    let details = json!({ "problems": [{ "piece": "state:update", "category": "rejected", "detail": detail }] });
    let details = format!("NULL,'{}','I light the lamp.'", details.to_string().replace('\'', "''"));
    let proxy = restored_from(&read_dump("2-stories").replace("NULL,NULL,'I light the lamp.'", &details), "");
    let path = format!("/admin/api/sessions/{:016x}/nodes/2", 6_572_297_929_356_573_337_u64);
    let node = proxy.call("GET", &path, &[ADMIN, ("accept-language", "zh")], b"").ok().json();
    assert_eq!(node["problems"][0]["detail"], detail);
}

#[test]
fn a_provider_of_format_2_opens_whole() {
    let settings = json!({
        "base_url": "http://127.0.0.1:43039/v1",
        "dialect": "anthropic",
        "model": "old-model",
        "context_tokens": null,
        "prices": { "input": 3.0, "cached": 0.3, "cache_write": 3.75, "output": 15.0 },
    });
    // Sealed for that address, with the secret below.
    let sealed_key = "DD9492A3E10E6E235698F2AA18B5F0F05290A73A00BE02358395EF1A217164D66BB5";
    let row = format!("INSERT INTO saved_providers VALUES ('old', '{settings}', X'{sealed_key}');");
    let mut proxy = restored_from(&(read_dump("2-stories") + &row), "");
    proxy.restart_as(command(proxy.folder.path()).env("AGENTRP_SECRET", "shared by the replicas"));
    let listed = proxy.get("upstreams");
    let old = listed["data"].as_array().unwrap().iter().find(|upstream| upstream["name"] == "old").unwrap();
    assert_eq!(merged(old.clone(), settings), *old);
    assert_eq!(old["has_key"], true);
}

#[test]
fn a_profile_of_format_2_that_said_depth_for_keep_still_opens() {
    let dump = read_dump("2-stories").replace(r#"'{"card":"pia"}'"#, r#"'{"card":"pia","depth_injections":"depth"}'"#);
    let profile = restored_from(&dump, "").get("profiles/pia");
    assert_eq!(json!([profile["depth_injections"], profile["own"]]), json!(["keep", ["card", "depth_injections"]]));
}

#[test]
fn a_session_of_format_1_keeps_its_settings_and_loses_the_reasoning_in_its_replies() {
    let dump = read_dump("1").replace("\"text\":\"He pockets", "\"text\":\"<think>A kraken.</think>He pockets");
    let proxy = restored_from(&dump, "");
    let mut chat = Chat::new("ferry-of-ash");
    let reply = "He rows.<UpdateVariable>_.add('oil', -5);</UpdateVariable>";
    let shown = chat.push("user", "I pay.").push("assistant", "He pockets the fare.").say(&proxy, "Onward.", reply);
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
    // As the rows of a story that began in format 1 are.
    let ageing = "DELETE FROM format WHERE format = 3;
        DROP TABLE settings_revisions, command_runs, host_keys, listed_keys, given_sessions, default_upstream;
        DROP TABLE deleted_items, reload_requests, former_names, added_access;
        ALTER TABLE claims DROP COLUMN is_stopped;
        DROP INDEX revisions_by_original, edited_profiles;
        ALTER TABLE items DROP COLUMN name_key, DROP COLUMN link_key, DROP COLUMN book_key, ADD COLUMN wanted_book TEXT;
        ALTER TABLE players DROP COLUMN name, DROP COLUMN unproven_keys;
        ALTER TABLE players RENAME COLUMN id TO name;
        ALTER TABLE script_storage DROP COLUMN player;
        ALTER TABLE saved_providers DROP COLUMN sealed_headers;
        ALTER TABLE sessions DROP COLUMN cast_hash, DROP COLUMN card_names;
        ALTER TABLE nodes DROP COLUMN edited_text;
        UPDATE nodes SET text = '<think>A kraken.</think>' || text WHERE text = 'Only fog.';
        UPDATE casts SET manifest = (manifest::jsonb #- '{settings,status}')::text;
        DROP TABLE response_rows, session_calls;
        CREATE TABLE memory_calls (session BIGINT, purpose TEXT, calls BIGINT, tokens BIGINT, paid DOUBLE PRECISION);
        CREATE TABLE response_messages (hash BYTEA PRIMARY KEY, earlier BYTEA, session BIGINT, made_ms BIGINT, body TEXT);
        CREATE TABLE responses (
            id TEXT PRIMARY KEY, owner BYTEA, session BIGINT, made_ms BIGINT, system BYTEA, history BYTEA, reply TEXT
        );";
    let ageing = format!("{ageing}{}", chain_of_format_2(|hex| format!("'\\x{hex}'")));
    proxy.run_sql(&ageing);
    proxy.restart();
    assert_eq!(chat.say(&proxy, "I jump.", "Ouch.<UpdateVariable>_.add('hp', -1);</UpdateVariable>"), "Ouch.");
    assert!(proxy.upstream.prompt().contains("[assistant]\nOnly fog."));
    assert_chain_goes_on(&proxy);
}

/// Returns the rows of the response `old`, whose history is a system message and 300 others, in format 2.
fn chain_of_format_2(bytes: fn(&str) -> String) -> String {
    let hash = |number: usize| bytes(&format!("{number:064x}"));
    let owner = blake3::Hash::from(blake3::derive_key("agentrp-proxy responses", b"[null,null]"));
    let never_old = i64::MAX;
    let mut sql = String::new();
    for number in 0..=300 {
        let earlier = if number > 1 { hash(number - 1) } else { "NULL".into() };
        let body = json!({ "role": if number == 0 { "system" } else { "user" }, "text": format!("OLD-{number}") });
        sql += &format!(
            "INSERT INTO response_messages (hash, earlier, made_ms, body) VALUES ({}, {earlier}, {never_old}, '{body}');",
            hash(number)
        );
    }
    let reply = json!({ "role": "assistant", "text": "OLD-301" });
    let ends = [bytes(&owner.to_hex()), hash(0), hash(300)].join(", ");
    sql + &format!(
        "INSERT INTO responses (id, owner, system, history, made_ms, reply) VALUES ('old', {ends}, {never_old}, '{reply}');"
    )
}

/// Follows the response of `chain_of_format_2`, which must stand for all of its messages in order.
fn assert_chain_goes_on(proxy: &Proxy) {
    let body = json!({ "model": "plain", "input": "On.", "previous_response_id": "resp_old" });
    proxy.call("POST", "/v1/responses", &[], body.to_string().as_bytes()).ok();
    let prompt = proxy.upstream.prompt();
    let sent: Vec<_> = prompt.split_whitespace().filter(|word| word.starts_with("OLD-")).collect();
    assert_eq!(sent, Vec::from_iter((0..=301).map(|number| format!("OLD-{number}"))));
}

#[test]
fn a_responses_chain_of_format_2_goes_on_and_is_sealed() {
    let dump = read_dump("2-stories") + "DELETE FROM players;" + &chain_of_format_2(|hex| format!("X'{hex}'"));
    let proxy = restored_from(&dump, "");
    assert_chain_goes_on(&proxy);
    assert!(!String::from_utf8_lossy(&std::fs::read(proxy.database()).unwrap()).contains("OLD-"));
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
