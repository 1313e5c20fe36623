//! What a client is told is stored is on the disk by then.

use serde_json::json;

use crate::support::*;

#[test]
fn each_request_that_stores_something_has_synced_once_when_it_ends() {
    let mut proxy = Proxy::on_sqlite();
    proxy.restart_as(command(proxy.folder.path()).env("AGENTRP_LOG", "debug"));
    let syncs_in = |request: &mut dyn FnMut()| {
        let count = || proxy.log().matches("synced to disk").count();
        let before = count();
        request();
        count() - before
    };
    let mut chat = proxy.started(&plain_card(), json!({}));
    let counts = [
        syncs_in(&mut || drop(chat.say(&proxy, "Hello.", "Good evening."))),
        syncs_in(&mut || drop(chat.command(&proxy, "remember My sister is Isolde."))),
        syncs_in(&mut || drop(chat.act(&proxy, &json!({ "goOn": {} })).ok())),
        syncs_in(&mut || drop(proxy.add(&card(&[], json!({ "name": "Pia" }))))),
        syncs_in(&mut || drop(Chat::new("plain").say(&proxy, "Hi.", "Nothing is stored."))),
    ];
    assert_eq!(counts, [1, 1, 1, 1, 0]);
}

#[test]
#[cfg(unix)]
fn a_reply_that_cannot_be_synced_ends_in_an_error() {
    let proxy = Proxy::on_sqlite();
    let mut chat = proxy.started(&plain_card(), json!({}));
    // SQLite goes on with the file that it has open.
    let log = proxy.database().with_extension("db-wal");
    std::fs::rename(&log, log.with_extension("moved")).unwrap();
    let answer = chat.push("user", "Hello.").request(&proxy);
    assert!(answer.error().contains("power cut"), "{}", answer.error());
    assert!(answer.events().iter().all(|event| event["choices"][0]["finish_reason"].is_null()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn commits_wait_for_the_disk_on_a_server_that_is_set_not_to() {
    let mut proxy = Proxy::start();
    let setup =
        "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$;
        ALTER TABLE nodes ADD CHECK (current_setting('synchronous_commit') <> 'off')";
    proxy.run_sql(setup);
    proxy.restart();
    assert!(proxy.chat(&plain_card(), json!({})).say(&proxy, "Hello.", "Stored.").ends_with("Stored."));
}
