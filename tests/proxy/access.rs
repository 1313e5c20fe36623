//! Keys, hosts, origins, and what stays private.

use serde_json::json;

use crate::support::*;

const CHAT: &str = "/v1/chat/completions";

#[test]
fn listed_keys_are_required_separate_players_and_go_nowhere() {
    let proxy = Proxy::with("data_dir = 'data'\nclient_keys = ['ann-secret-key', 'bo-secret-key']", "");
    proxy.add(&plain_card());
    let mut chat = Chat::new("mira@keyless");
    let send = |chat: &Chat, key: &str| {
        proxy.call("POST", CHAT, &[("authorization", &format!("Bearer {key}"))], chat.body().to_string().as_bytes())
    };
    chat.push("user", "PRIVATE-WORDS");
    assert_eq!([send(&chat, "wrong").status, proxy.call("GET", "/v1/models", &[], b"").status], [401, 401]);
    let first = send(&chat, "ann-secret-key").ok();
    chat.push("assistant", first.text()).push("user", "More.");
    assert_eq!(send(&chat, "ann-secret-key").header("x-agentrp-session"), first.header("x-agentrp-session"));
    assert_ne!(send(&chat, "bo-secret-key").ok().header("x-agentrp-session"), first.header("x-agentrp-session"));

    assert!(proxy.upstream.requests.lock().iter().all(|(head, _)| !head.contains("authorization")));
    let stored =
        ["db", "db-wal"].map(|extension| std::fs::read(proxy.database().with_extension(extension)).unwrap()).concat();
    assert!(!String::from_utf8_lossy(&stored).contains("secret-key"));
    wait_until(|| proxy.log().matches("outcome=\"ok\"").count() == 3);
    let metrics = String::from_utf8(proxy.call("GET", "/metrics", &[ADMIN], b"").ok().body).unwrap();
    assert!(
        metrics.contains("agentrp_requests_total{outcome=\"ok\"} 3")
            && metrics.contains("agentrp_tokens_total{kind=\"cached\"} 15")
    );
    assert!(
        ["secret-key", "PRIVATE-WORDS", "lighthouse"].iter().all(|private| !(proxy.log() + &metrics).contains(private))
    );
}

#[test]
fn without_a_list_the_clients_key_serves_an_upstream_that_has_none() {
    let proxy = Proxy::start();
    for (model, wanted) in [("any@keyless", "sk-own"), ("any", UPSTREAM_KEY)] {
        proxy
            .call(
                "POST",
                CHAT,
                &[("authorization", "Bearer sk-own")],
                Chat::new(model).push("user", "Hi.").body().to_string().as_bytes(),
            )
            .ok();
        assert!(proxy.upstream.last_head().contains(&format!("authorization: bearer {wanted}")));
    }
}

#[test]
fn hosts_and_origins_are_checked_on_both_listeners() {
    let mut proxy = Proxy::with("allowed_origins = ['https://chat.example/']\nallowed_hosts = ['rp.example']", "");
    let chat = proxy.started(&plain_card(), json!({}));
    let stage_url = chat.stage_url(&proxy);
    let headers = [
        ("host", "rp.example:80"),
        ("host", "rebound.example"),
        ("origin", "https://chat.example"),
        ("origin", "null"),
    ];
    let statuses = |proxy: &Proxy, path| headers.map(|header| proxy.call("GET", path, &[header, ADMIN], b"").status);
    assert_eq!(statuses(&proxy, "/v1/models"), [200, 403, 200, 403]);
    assert_eq!(statuses(&proxy, "/admin/api/library"), [200, 403, 403, 403]);
    assert_eq!(["/admin/api/library", "/metrics"].map(|path| proxy.call("GET", path, &[], b"").status), [401, 401]);
    proxy.url = stage_url;
    assert_eq!(statuses(&proxy, "/view"), [200, 403, 403, 403]);
    assert_eq!(proxy.call("GET", "0/view", &[], b"").status, 404);
}

#[test]
fn a_refusal_that_comes_before_the_body_leaves_the_connection_usable() {
    use std::io::{BufReader, Write};

    let proxy = Proxy::start();
    let mut socket = BufReader::new(std::net::TcpStream::connect(proxy.url.trim_start_matches("http://")).unwrap());
    let head = "PUT /admin/api/defaults HTTP/1.1\r\nhost: localhost\r\ncontent-length: 2\r\n\r\n";
    for _ in 0..2 {
        socket.get_mut().write_all(head.as_bytes()).unwrap();
        assert!(read_request(&mut socket).unwrap().0.starts_with("http/1.1 401"));
        socket.get_mut().write_all(b"{}").unwrap();
    }
}

#[test]
fn a_refused_origin_is_told_the_line_that_lets_it_in() {
    let list = |proxy: Proxy| proxy.call("GET", "/v1/models", &[("origin", "tauri://localhost")], b"");
    let refusal = list(Proxy::start()).error();
    let line = &refusal[refusal.find("allowed_origins =").unwrap()..];
    assert_eq!(list(Proxy::with(line, "")).status, 200);
}
