//! Data of every released format opens, and data of a newer one is left alone.

use serde_json::json;

use crate::support::*;

/// `formats/N.sql` is a dump of what format N's release stored: the sample game, after one turn and one `/rp set`.
#[test]
fn every_released_format_plays_on() {
    for dump in std::fs::read_dir("tests/formats").unwrap() {
        let mut proxy = Proxy::start();
        proxy.kill();
        std::fs::remove_dir_all(proxy.database().parent().unwrap()).unwrap();
        std::fs::create_dir(proxy.database().parent().unwrap()).unwrap();
        rusqlite::Connection::open(proxy.database())
            .unwrap()
            .execute_batch(&std::fs::read_to_string(dump.unwrap().path()).unwrap())
            .unwrap();
        proxy.restart();

        let mut chat = Chat::new("ferry-of-ash");
        chat.push("assistant", "He pockets the fare.").push("user", "Onward.").reply(&proxy);
        assert!(proxy.upstream.prompt().contains("[user]\nI pay."));
        assert_eq!([&chat.state(&proxy)["coins"], &chat.state(&proxy)["oil"]], [&json!(10), &json!(33)]);
        assert_eq!(proxy.admin("GET", "library/ferry-of-ash/original", b"").json()["data"]["nickname"], "Corvin");
        assert_eq!(proxy.get("library/ferry-of-ash/grants")["grants"][0]["approved"], true);
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let mut proxy = Proxy::start();
    proxy.kill();
    rusqlite::Connection::open(proxy.database()).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(proxy.database()).unwrap();
    let output = command(proxy.folder.path()).args(["--config", "config.toml"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("format 999"));
    assert_eq!(std::fs::read(proxy.database()).unwrap(), before);
}
