//! Crashes, crowds, full disks and limits.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::*;

fn texts(proxy: &Proxy, chat: &Chat) -> Vec<Value> {
    proxy.get(&format!("sessions/{}", chat.session))["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|node| node["text"].clone())
        .collect()
}

fn is_sound(proxy: &Proxy) -> bool {
    rusqlite::Connection::open(proxy.database())
        .unwrap()
        .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
        .unwrap()
        == "ok"
}

#[cfg(unix)]
#[test]
fn every_reply_that_a_client_saw_finish_survives_kill_9_under_load() {
    let (mut proxy, mut random) = (Proxy::on_sqlite(), fastrand::Rng::with_seed(1));
    let mut chats: Vec<_> = (0..4).map(|_| proxy.started(&plain_card(), json!({}))).collect();
    for _ in 0..8 {
        let (turns, fatal_turn) = (AtomicUsize::new(0), random.usize(5..60));
        let play = |chat: &mut Chat| loop {
            let mut next = chat.clone();
            let body =
                next.push("user", format!("Turn {} of {}.", chat.history.len(), chat.model())).body().to_string();
            let finished = proxy
                .try_call("POST", "/v1/chat/completions", &[], body.as_bytes())
                .ok()
                .filter(|response| response.body.ends_with(b"[DONE]\n\n"));
            let Some(response) = finished else { return };
            *chat = next.push("assistant", response.text()).clone();
            turns.fetch_add(1, Ordering::SeqCst);
        };
        std::thread::scope(|scope| {
            chats.iter_mut().for_each(|chat| _ = scope.spawn(|| play(chat)));
            wait_until(|| turns.load(Ordering::SeqCst) >= fatal_turn);
            proxy.signal("KILL");
        });
        proxy.restart();
        for chat in &chats {
            let stored = texts(&proxy, chat);
            assert!(chat.history[2..].iter().all(|message| stored.contains(&message["content"])));
        }
    }
    assert!(is_sound(&proxy));
}

#[test]
fn concurrent_requests_to_one_session_become_siblings() {
    let mut proxy = Proxy::start();
    let chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    (1..=16).for_each(|amount| proxy.upstream.will(&*format!("Take {amount}. _.add('hp', -{amount});")));
    let mut forks = vec![chat; 16];
    std::thread::scope(|scope| {
        forks.iter_mut().for_each(|fork| _ = scope.spawn(|| fork.push("user", "I jump.").reply(&proxy)))
    });
    proxy.restart();
    for fork in &mut forks {
        let amount: u32 = text_of(&fork.history[3]).split([' ', '.']).nth(1).unwrap().parse().unwrap();
        fork.say(&proxy, "Well?", "So.");
        assert_eq!(fork.state(&proxy)["hp"], 50 - amount);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_damages_nothing() {
    let mut proxy = Proxy::on_sqlite();
    let mut chat = proxy.started(&plain_card(), json!({}));
    // To SQLite, a limit on file size is a disk that has filled up.
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", r#"trap '' XFSZ; ulimit -f 2048; exec "$0" "$@""#, env!("CARGO_BIN_EXE_agentrp-proxy")])
        .current_dir(proxy.folder.path());
    proxy.restart_as(&mut limited);
    let upload =
        proxy.admin("POST", "library", card(&[], json!({ "description": "x".repeat(3 << 20) })).to_string().as_bytes());
    assert!(upload.status == 507 && upload.error().contains("full"), "{}", upload.error());
    let response = chat.clone().push("user", "x".repeat(3 << 20)).request(&proxy);
    assert!(response.error().contains("full") && !response.body.ends_with(b"[DONE]\n\n"));
    chat.say(&proxy, "Short.", "Kept.");
    proxy.restart();
    assert!(is_sound(&proxy) && texts(&proxy, &chat)[2..] == ["Short.", "Kept."]);
}

#[test]
fn a_locked_database_is_named_and_recovers() {
    let proxy = Proxy::on_sqlite();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let other = rusqlite::Connection::open(proxy.database()).unwrap();
    other.busy_timeout(std::time::Duration::from_secs(60)).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(chat.push("user", "Hello.").request(&proxy).error().contains("locked the database"));
    drop(other);
    assert_eq!(chat.reply(&proxy), "Re: Hello.");
    assert_eq!(texts(&proxy, &chat).len(), 4);
}

#[test]
fn stalled_and_deaf_clients_hold_up_nobody() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let body = chat.clone().push("user", "Much.").body().to_string();
    let head =
        format!("POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n", body.len());
    proxy.upstream.will(Answer::Endless(format!("data: {}\n\n", Answer::delta(json!({ "content": "x" })))));
    let sockets = [&head[..20], &head, &format!("{head}{body}")].map(|sent| {
        let mut socket = TcpStream::connect(proxy.url.trim_start_matches("http://")).unwrap();
        socket.write_all(sent.as_bytes()).map(|()| socket).unwrap()
    });
    wait_until(|| proxy.upstream.answers.lock().is_empty());
    assert_eq!(chat.say(&proxy, "Hello.", "Hi."), "Hi.");
    drop(sockets);
    wait_until(|| proxy.upstream.hang_ups.load(Ordering::SeqCst) == 1);
}

#[test]
fn an_oversized_body_is_refused_from_its_first_bytes() {
    let proxy = Proxy::start();
    for path in ["/v1/chat/completions", "/admin/api/library"] {
        let (mut socket, mut status) = (TcpStream::connect(proxy.url.trim_start_matches("http://")).unwrap(), [0; 12]);
        write!(socket, "POST {path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer test-admin-token\r\ncontent-length: 99999999\r\n\r\n[0,").unwrap();
        socket.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 413");
    }
}

#[test]
fn many_large_uploads_all_arrive() {
    let proxy = Proxy::start();
    let upload = |number: usize| proxy.add(&card(&[], json!({ "description": number.to_string().repeat(3 << 20) })));
    std::thread::scope(|scope| (0..10).for_each(|number| _ = scope.spawn(move || upload(number))));
    assert_eq!(proxy.get("library")["data"].as_array().unwrap().len(), 10);
}
