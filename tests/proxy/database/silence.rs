//! A database that stops answering, with no error and no hang-up.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::relay::Relay;
use super::{Connection, proxy_on};
use crate::support::*;

/// Longer than the 15 seconds that the manual gives a silent database.
const LONG_WAIT: Duration = Duration::from_secs(17);

/// Returns the status of a request, and fails where a client would have given up.
fn status_of(method: &str, url: &str, body: &str) -> u16 {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let agent: ureq::Agent = config.timeout_global(Some(2 * LONG_WAIT)).build().into();
    let request = ureq::http::Request::builder().method(method).uri(url).body(body).unwrap();
    agent.run(request).expect("it hung").status().as_u16()
}

fn health(proxy: &Proxy) -> u16 {
    status_of("GET", &format!("{}/healthz", proxy.url), "")
}

fn turn(proxy: &Proxy, chat: &Chat) -> u16 {
    let body = merged(chat.clone().push("user", "Hello.").body(), json!({ "stream": false }));
    status_of("POST", &format!("{}/v1/chat/completions", proxy.url), &body.to_string())
}

#[track_caller]
fn assert_ends_well(proxy: &mut Proxy) {
    wait_until(|| proxy.process.try_wait().unwrap().is_some());
    assert!(proxy.process.wait().unwrap().success() && !proxy.log().contains("panicked"), "{}", proxy.log());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_request_gets_503_and_service_returns_by_itself() {
    let relay = Relay::to(&new_database().unwrap());
    let proxy = proxy_on(&relay.url);
    let chat = proxy.started(&plain_card(), json!({}));
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held("Slowly".into(), held));
    std::thread::scope(|scope| {
        let ending = scope.spawn(|| turn(&proxy, &chat));
        wait_until(|| proxy.upstream.answers.lock().is_empty());
        relay.lose_all();
        drop(release);
        // Many times the pool, so that some get an old connection, some a new one and most none.
        let crowd: Vec<_> = (0..100).map(|_| scope.spawn(|| turn(&proxy, &chat))).collect();
        assert_eq!(health(&proxy), 503);
        for request in crowd.into_iter().chain([ending]) {
            assert_eq!(request.join().unwrap(), 503);
        }
    });
    relay.lose_only_old();
    wait_until(|| health(&proxy) == 200);
    assert_eq!(turn(&proxy, &chat), 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_locks_and_the_transaction_of_lost_connections_are_let_go() {
    let url = new_database().unwrap();
    let relay = Relay::to(&url);
    let proxy = proxy_on(&relay.url);
    let chat = proxy.started(&plain_card(), json!({}));
    let blocker = Connection::to(&url);
    blocker.run("BEGIN; LOCK nodes IN SHARE MODE");
    std::thread::scope(|scope| {
        // By then it holds the Session's lock, and has changed the Session's row.
        let halfway = scope.spawn(|| turn(&proxy, &chat));
        blocker.wait_until_blocking();
        relay.lose_only_old();
        drop(blocker);
        assert_eq!(halfway.join().unwrap(), 503);
    });
    wait_until(|| health(&proxy) == 200);
    assert_eq!(turn(&proxy, &chat), 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_statement_that_the_server_is_working_on_may_take_long_and_so_may_a_replicas_lock() {
    let url = new_database().unwrap();
    let first = proxy_on(&url);
    let second = first.replica();
    let chat = first.started(&plain_card(), json!({}));
    let blocker = Connection::to(&url);
    blocker.run("BEGIN; LOCK nodes IN SHARE MODE");
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| turn(&first, &chat));
        blocker.wait_until_blocking();
        let waiting = scope.spawn(|| turn(&second, &chat));
        std::thread::sleep(LONG_WAIT);
        assert_eq!(health(&first), 200);
        drop(blocker);
        assert_eq!([writing.join().unwrap(), waiting.join().unwrap()], [200, 200]);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_proxy_stops_when_asked_and_does_not_hang_at_its_start() {
    let relay = Relay::to(&new_database().unwrap());
    let mut proxy = proxy_on(&relay.url);
    let chat = proxy.started(&plain_card(), json!({}));
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held("Slowly".into(), held));
    std::thread::scope(|scope| {
        let ending = scope.spawn(|| turn(&proxy, &chat));
        wait_until(|| proxy.upstream.answers.lock().is_empty());
        relay.lose_all();
        proxy.signal("TERM");
        drop(release);
        assert_eq!(ending.join().unwrap(), 503);
    });
    assert_ends_well(&mut proxy);

    let restarted = command(proxy.folder.path()).args(["--config", "config.toml"]).output().unwrap();
    assert!(String::from_utf8_lossy(&restarted.stderr).contains("does not answer"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_proxy_stops_while_its_upkeep_waits_for_the_database() {
    let url = new_database().unwrap();
    let mut proxy = proxy_on(&url);
    let blocker = Connection::to(&url);
    blocker.run("BEGIN; LOCK claims");
    blocker.wait_until_blocking();
    proxy.signal("TERM");
    assert_ends_well(&mut proxy);
}
