//! A crash of the database empties the table of claims and lets go of every lock, while the replicas go on.

use std::sync::mpsc::{self, Sender};
use std::thread::{Scope, ScopedJoinHandle};

use serde_json::json;

use super::server::Server;
use super::{Connection, proxy_on};
use crate::support::*;

fn game(proxy: &Proxy) -> Chat {
    proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}))
}

/// Asks for a reply that costs `damage`. It ends once the sender is dropped, and its thread returns the chat with it.
fn begin_reply<'scope>(
    scope: &'scope Scope<'scope, '_>,
    proxy: &'scope Proxy,
    chat: &Chat,
    damage: u32,
) -> (Sender<()>, ScopedJoinHandle<'scope, Chat>) {
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held(format!("You take {damage}. _.add('hp', -{damage});"), held));
    let mut chat = chat.clone();
    let playing = scope.spawn(move || {
        let response = chat.push("user", "I jump.").request(proxy).ok();
        assert_eq!(response.error(), "");
        chat.push("assistant", response.text()).clone()
    });
    wait_until(|| proxy.upstream.answers.lock().is_empty());
    (release, playing)
}

fn wait_until_healthy(proxy: &Proxy) {
    wait_until(|| proxy.call("GET", "/healthz", &[], b"").status == 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_replies_that_claimed_one_id_across_a_crash_are_both_kept() {
    let server = Server::start();
    let first = proxy_on(&server.url());
    let second = first.replica();
    let chat = game(&first);
    let forks = std::thread::scope(|scope| {
        let (release_early, early) = begin_reply(scope, &first, &chat, 1);
        // So that it cannot post its claim again before the other replica makes one.
        first.signal("STOP");
        server.crash_and_restart();
        wait_until_healthy(&second);
        let (release_late, late) = begin_reply(scope, &second, &chat, 2);
        first.signal("CONT");
        wait_until_healthy(&first);
        drop(release_late);
        let late = late.join().unwrap();
        drop(release_early);
        [(early.join().unwrap(), 49), (late, 48)]
    });
    assert_eq!(chat.state(&first)["hp"], 48);
    for (mut fork, hp) in forks {
        fork.say(&second, "Well?", "So.");
        assert_eq!((&fork.session, &fork.state(&first)["hp"]), (&chat.session, &json!(hp)));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reply_under_way_is_claimed_again_after_a_crash() {
    let server = Server::start();
    let proxy = proxy_on(&server.url());
    let chat = game(&proxy);
    std::thread::scope(|scope| {
        let (_release, _playing) = begin_reply(scope, &proxy, &chat, 1);
        server.crash_and_restart();
        let database = Connection::to(&server.url());
        wait_until(|| database.count("claims") == 1);
    });
    assert_eq!(chat.state(&proxy)["hp"], 49);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reply_that_ends_while_the_database_restarts_is_stored() {
    let server = Server::start();
    let proxy = proxy_on(&server.url());
    let not_stored_yet = proxy.chat(&card(&[initvar("hp: 50")], json!({})), json!({}));
    for (earlier, chat) in [game(&proxy), not_stored_yet].iter().enumerate() {
        let played = std::thread::scope(|scope| {
            let (release, playing) = begin_reply(scope, &proxy, chat, 1);
            server.crash();
            drop(release);
            wait_until(|| proxy.log().matches("a reply waits for the database").count() > earlier);
            server.launch();
            playing.join().unwrap()
        });
        assert_eq!(played.state(&proxy)["hp"], 49);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_replicas_that_both_believe_they_hold_the_lock_lose_no_reply() {
    let url = new_database().unwrap();
    let first = proxy_on(&url);
    let second = first.replica();
    let chat = game(&first);
    let database = Connection::to(&url);
    let here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    let forks = std::thread::scope(|scope| {
        let (release_early, early) = begin_reply(scope, &first, &chat, 1);
        // With no claim ever posted again, both replies have one id.
        database.run("CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'");
        database.run("CREATE TRIGGER skip BEFORE INSERT ON claims FOR EACH ROW EXECUTE FUNCTION skip()");
        database.run("DELETE FROM claims");
        let (release_late, late) = begin_reply(scope, &second, &chat, 2);

        // Each replica settles its reply under the lock, and is then held at the start of its commit.
        let blocker = Connection::to(&url);
        blocker.run("BEGIN; LOCK sessions IN SHARE MODE");
        drop(release_early);
        blocker.wait_until_blocking();
        let lock_holder = format!("pg_locks WHERE locktype = 'advisory' AND {here} AND pg_blocking_pids(pid) = '{{}}'");
        database.run(&format!("SELECT pg_terminate_backend(pid) FROM {lock_holder}"));
        drop(release_late);
        wait_until(|| database.count(&format!("pg_locks WHERE NOT granted AND {here}")) == 2);
        drop(blocker);
        [(early.join().unwrap(), 49), (late.join().unwrap(), 48)]
    });
    for (mut fork, hp) in forks {
        fork.say(&second, "Well?", "So.");
        assert_eq!(fork.state(&first)["hp"], hp);
    }
}
