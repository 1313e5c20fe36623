//! A call is charged once, whatever becomes of its client, the server or the database meanwhile.

use std::io::Write;
use std::net::TcpStream;
use std::sync::mpsc;

use super::*;

/// Begins a reply that goes on until the sender is used or dropped.
fn held_reply(proxy: &Proxy, chat: &mut Chat) -> (mpsc::Sender<()>, ureq::Body) {
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held("Slowly.".into(), held));
    (release, chat.push("user", "Hello.").open(proxy).into_body())
}

#[test]
fn a_call_under_way_at_a_kill_is_charged_as_it_was_reserved() {
    let mut proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "daily_tokens": 400, "max_tokens": 500 }));
    let chat = proxy.chat(&plain_card(), json!({})).with_header(key);
    let _reply = held_reply(&proxy, &mut chat.clone());
    proxy.kill();
    if proxy.database_url().is_some() {
        // A replica's reservation is spent once its lease has run out.
        proxy.run_sql("UPDATE open_calls SET expires_ms = expires_ms - 30000");
    }
    for _ in 0..2 {
        proxy.restart();
        let [calls, _, _, completion] = ledger(&proxy).into_values().next().unwrap();
        assert_eq!([calls, completion], [1, 500]);
        assert!(ask(&proxy, &chat).error().contains("resets on"));
    }
}

#[test]
fn a_lapsed_reservation_gives_way_to_the_true_figures() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", json!({ "max_tokens": 500 })));
    let (release, mut reply) = held_reply(&proxy, &mut chat);
    wait_until(|| {
        proxy.run_sql("UPDATE open_calls SET expires_ms = expires_ms - 30000");
        spent(&proxy) > 500
    });
    release.send(()).unwrap();
    reply.read_to_vec().unwrap();
    assert_eq!(Vec::from_iter(ledger(&proxy).into_values()), [[1, 11, 5, 7]]);
}

#[test]
fn an_entry_whose_commit_went_through_is_not_made_again() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", Value::Null));
    let (release, mut reply) = held_reply(&proxy, &mut chat);
    // As after a first try whose answer was lost.
    proxy.run_sql(
        "INSERT INTO ledger SELECT player, day, profile, upstream, model, own_key, 1, 11, 5, 7, 0 FROM open_calls;
        DELETE FROM open_calls;",
    );
    release.send(()).unwrap();
    reply.read_to_vec().unwrap();
    assert_eq!(Vec::from_iter(ledger(&proxy).into_values()), [[1, 11, 5, 7]]);
}

#[test]
fn an_unstreamed_reply_on_a_budget_is_charged_in_full_though_its_client_has_left() {
    let proxy = Proxy::start();
    let (name, key) = proxy.player("Ann", json!({ "daily_tokens": 100_000 }));
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header((name, key));
    chat.command(&proxy, "start");
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Late("Slowly.".into(), held));
    let body = merged(chat.push("user", "Hello.").body(), json!({ "stream": false })).to_string();
    let mut client = TcpStream::connect(proxy.url.trim_start_matches("http://")).unwrap();
    let head = format!("POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\n{name}: {key}");
    write!(client, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
    wait_until(|| !proxy.upstream.requests.lock().is_empty());
    drop(client);
    wait_until(|| proxy.log().contains("client_gone"));
    release.send(()).unwrap();
    wait_until(|| spent(&proxy) > 0);
    wait_until(|| proxy.get(&format!("sessions/{}/summary", chat.session))["totals"]["completion_tokens"] == 7);
    assert_eq!(Vec::from_iter(ledger(&proxy).into_values()), [[1, 11, 5, 7]]);
}

#[test]
fn an_unstreamed_reply_that_times_out_is_charged_as_a_stopped_one() {
    let proxy = Proxy::with("", "timeout_seconds = 1");
    let mut chat = Chat::new("plain").with_header(proxy.player("Ann", json!({ "daily_tokens": 50 })));
    chat.fields["stream"] = false.into();
    let (_never, held) = mpsc::channel();
    proxy.upstream.will(Answer::Late("Slowly.".into(), held));
    assert_eq!([ask(&proxy, &chat).status, ask(&proxy, &chat).status], [504, 429]);
}

#[test]
fn usage_is_charged_wherever_a_failed_answer_has_it() {
    let proxy = Proxy::start();
    let chat = Chat::new("plain").with_header(proxy.player("Ann", Value::Null));
    let usage = json!({ "prompt_tokens": 1_000, "completion_tokens": 3_000 });
    let words = Answer::delta(json!({ "content": "Some words." }));
    let error = merged(Answer::end("error"), json!({ "error": { "code": 502, "message": "Gone." } }));
    let report = json!({ "choices": [], "usage": usage });
    for answer in [
        Answer::Events(vec![words.clone(), merged(error.clone(), json!({ "usage": usage }))]),
        Answer::Events(vec![words.clone(), error, report.clone()]),
        Answer::Events(vec![words, merged(Answer::end("aborted"), json!({ "x_groq": { "usage": usage } }))]),
        Answer::Status(200, report.to_string()),
    ] {
        let before = spent(&proxy);
        proxy.upstream.will(answer);
        assert_ne!(ask(&proxy, &chat).error(), "");
        assert_eq!(spent(&proxy) - before, 4_000);
    }
}

#[cfg(unix)]
#[test]
fn a_chapter_that_a_shutdown_stops_is_charged_for_what_it_had_written() {
    let mut proxy = Proxy::with_small_context();
    let holds = Arc::new(parking_lot::Mutex::new(Vec::new()));
    let kept = Arc::clone(&holds);
    proxy.upstream.does_chores(move |_| {
        let (release, held) = mpsc::channel();
        kept.lock().push(release);
        Answer::Held("Once".into(), held)
    });
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", Value::Null));
    for day in 0..20 {
        chat.push("user", format!("Day {day}.")).push("assistant", "Waves roll in. ".repeat(60));
    }
    chat.say(&proxy, "And now?", "Fog.");
    wait_until(|| !holds.lock().is_empty());
    proxy.signal("TERM");
    assert!(proxy.process.wait().unwrap().success());
    proxy.restart();
    let [calls, prompt, _, completion] = ledger(&proxy).into_values().next().unwrap();
    assert!(calls == 2 && prompt > 100 && completion < 20, "{calls} calls of {prompt} and {completion} tokens");
}
