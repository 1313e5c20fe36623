//! What a host does to a running proxy, and what it tells them.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_hang_up_reloads_upstreams_and_keys_and_a_bad_config_changes_nothing() {
    let proxy = Proxy::with("client_keys = ['old']", "");
    let folder = proxy.folder.path();
    let reload = |config: String, logged: &str| {
        std::fs::write(folder.join("config.toml"), config).unwrap();
        proxy.signal("HUP");
        wait_until(|| proxy.log().contains(logged));
    };
    let ask = |key| Chat::new("plain").with_header(("authorization", key)).push("user", "Hi.").request(&proxy).status;
    std::fs::write(folder.join("keys"), "new\r\nother\r\n").unwrap();
    let config =
        proxy.config().replace("client_keys = ['old']", "client_keys_file = 'keys'").replace("mock-model", "newer");
    reload(config.clone(), "reloaded the upstreams");
    assert_eq!([ask("Bearer old"), ask("Bearer new")], [401, 200]);
    reload(config.replace("newer", "newest") + "nonsense", "old one stays in use");
    assert_eq!(ask("Bearer new"), 200);
    assert_eq!(proxy.upstream.last()["model"], "newer");
}

#[test]
fn a_backup_is_its_owners_alone_and_a_failed_one_leaves_no_file() {
    let proxy = Proxy::on_sqlite();
    proxy.add(&card(&[], json!({ "description": "x".repeat(3 << 20) })));
    let backups = proxy.folder.path().join("backups");
    std::fs::create_dir(&backups).unwrap();
    let back_up = |limit: &str| {
        let script =
            format!(r#"trap '' XFSZ; ulimit -f {limit}; exec "$0" --config config.toml backup backups/copy.db"#);
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_agentrp-proxy")])
            .current_dir(proxy.folder.path())
            .output()
            .unwrap()
    };
    assert!(String::from_utf8_lossy(&back_up("1024").stderr).contains("No file was left"));
    assert_eq!(std::fs::read_dir(&backups).unwrap().count(), 0);
    assert!(back_up("unlimited").status.success());
    assert_eq!(backups.join("copy.db").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn every_ending_is_logged_and_counted() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.act(&proxy, &json!({ "goOn": {} })).ok();
    Chat::new("plain").push("user", "Hi.").reply(&proxy);
    proxy.call("POST", "/v1/chat/completions", &[("origin", "https://elsewhere.test")], b"{}");
    chat.push("user", "Hello.").stop_after(&proxy, "A tale begins", "begins");
    let endings =
        [("command", "ok"), ("stage", "ok"), ("cardless", "ok"), ("unread", "forbidden"), ("turn", "client_gone")];
    wait_until(|| {
        endings.iter().all(|(kind, outcome)| proxy.log().contains(&format!("kind=\"{kind}\" outcome=\"{outcome}\"")))
    });
    let metrics = || String::from_utf8(proxy.call("GET", "/metrics", &[ADMIN], b"").body).unwrap();
    wait_until(|| {
        ["\"ok\"} 3", "\"forbidden\"} 1", "\"client_gone\"} 1"].iter().all(|count| metrics().contains(count))
    });
}

#[test]
fn a_log_line_names_its_session_player_profile_and_upstream_and_holds_no_text() {
    let proxy = Proxy::with("log_format = 'json'", "");
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", json!(null)));
    chat.say(&proxy, "A private line.", "A private reply.");
    chat.act(&proxy, &json!({ "goOn": {} })).ok();
    Chat::new("a private name").with_header(chat.headers[0]).push("user", "Hi.").request(&proxy);

    let endings = || {
        let lines = proxy.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
        lines.into_iter().filter(|line| line["message"] == "chat").collect::<Vec<_>>()
    };
    wait_until(|| endings().len() == 3);
    for line in &endings()[..2] {
        let names = ["session", "player", "profile", "upstream"].map(|field| line[field].as_str().unwrap());
        assert_eq!(names, [&chat.session, "Ann", chat.model(), "main"]);
    }
    assert_eq!(endings()[1]["span"]["route"], "/s/{token}/actions");
    assert_eq!(endings()[2]["player"], "Ann");
    assert!(!proxy.log().contains("private"));
}

#[test]
fn the_debug_log_times_each_step_of_a_turn_within_its_request() {
    let mut proxy = Proxy::start();
    proxy.restart_as(command(proxy.folder.path()).env("AGENTRP_LOG", "debug"));
    proxy.chat(&plain_card(), json!({})).say(&proxy, "Hello.", "Good evening.");
    for step in ["locate", "prepare", "relay", "track", "settle", "commit"] {
        wait_until(|| proxy.log().contains(&format!("route=\"/v1/chat/completions\"}}:{step}: close time.busy=")));
    }
}

#[test]
fn headers_past_their_limit_are_refused() {
    let proxy = Proxy::start();
    let status = |bytes: usize| {
        proxy.try_call("GET", "/v1/models", &[("x-padding", &"x".repeat(bytes))], b"").map(|answer| answer.status).ok()
    };
    assert_eq!(status(24 << 10), Some(200));
    // The refusal may be lost, as the rest of the request is not read.
    assert!(matches!(status(40 << 10), Some(431) | None));
}

#[cfg(target_os = "linux")]
#[test]
fn turns_go_on_when_the_log_cannot_be_written() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({}));
    let mut without_log = Command::new("sh");
    without_log.args(["-c", r#"exec "$0" "$@" 2>/dev/full"#, env!("CARGO_BIN_EXE_agentrp-proxy")]);
    without_log.current_dir(proxy.folder.path());
    proxy.restart_as(&mut without_log);
    assert!(chat.say(&proxy, "Hello.", "Heard.").ends_with("Heard."));
}
