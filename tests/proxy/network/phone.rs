//! The stage on a phone, whose connections drop.

use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::Ordering;
use std::sync::mpsc;

use super::*;

/// Asks for a reply as move number 7, and hangs up once its first words are written. The sender lets it finish.
fn trigger_and_hang_up(proxy: &Proxy, chat: &Chat, answer: &str) -> mpsc::Sender<()> {
    chat.act(proxy, &json!({ "say": { "role": "user", "text": "Any news?" } })).ok();
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held(answer.into(), held));
    let link = chat.stage_url(proxy);
    let url = url::Url::parse(&link).unwrap();
    let mut socket = TcpStream::connect(("127.0.0.1", url.port().unwrap())).unwrap();
    let head =
        format!("POST {}/actions?number=7 HTTP/1.1\r\nhost: localhost\r\ncontent-length: 14\r\n\r\n", url.path());
    socket.write_all((head + r#"{"trigger":{}}"#).as_bytes()).unwrap();
    let draft = || proxy.call("GET", &format!("{link}/activity"), &[], b"").json()["draft"]["reply"].take();
    wait_until(|| draft().as_str().is_some_and(|text| !text.is_empty()));
    release
}

#[test]
fn a_reply_outlives_its_connection_and_its_notices_wait_for_the_page() {
    let proxy = Proxy::start();
    let chat = proxy.started(&card(&[initvar("hp: 5")], json!({})), json!({}));
    let release =
        trigger_and_hang_up(&proxy, &chat, "Fog.<UpdateVariable>_.add('hp', -1);_.add('mp', 1);</UpdateVariable>");
    assert_eq!(chat.act(&proxy, &json!({ "rejoin": { "number": 8 } })).status, 404);
    release.send(()).unwrap();
    let outcome = chat.act(&proxy, &json!({ "rejoin": { "number": 7 } })).ok().json();
    assert!(outcome["notices"][0].as_str().unwrap().contains("mp"), "{outcome}");
    assert_eq!((chat.state(&proxy), proxy.upstream.hang_ups.load(Ordering::SeqCst)), (json!({ "hp": 4 }), 0));
}

fn assert_stop_keeps_the_words(writing: &Proxy, stopping: &Proxy) {
    let chat = writing.started(&plain_card(), json!({}));
    let _never = trigger_and_hang_up(writing, &chat, "The fog comes");
    chat.act(stopping, &json!({ "stop": {} })).ok();
    assert_eq!(chat.act(writing, &json!({ "rejoin": { "number": 7 } })).ok().json()["stopped"], true);
    wait_until(|| writing.upstream.hang_ups.load(Ordering::SeqCst) == 1);
    wait_until(|| chat.staged(stopping).last().unwrap()["text"] == "The fog comes");
}

#[test]
fn stop_ends_a_reply_from_any_connection() {
    let proxy = Proxy::start();
    assert_stop_keeps_the_words(&proxy, &proxy);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn stop_ends_a_reply_on_another_replica() {
    let writing = Proxy::start();
    assert_stop_keeps_the_words(&writing, &writing.replica());
}

#[test]
fn stop_leaves_a_chat_clients_reply_alone() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Held("Slowly.".into(), held));
    let stream = chat.push("user", "Hello.").open(&proxy);
    chat.act(&proxy, &json!({ "stop": {} })).ok();
    release.send(()).unwrap();
    assert!(stream.into_body().read_to_string().unwrap().contains(r#""finish_reason":"stop""#));
}

#[test]
fn each_story_is_an_app_with_an_icon() {
    let proxy = Proxy::start();
    let link = proxy.started(&plain_card(), json!({})).stage_url(&proxy);
    let address = url::Url::parse(&format!("{link}/manifest")).unwrap();
    let manifest = proxy.call("GET", address.as_str(), &[], b"").ok().json();
    let resolved = |path: &Value| address.join(path.as_str().unwrap()).unwrap().to_string();
    assert_eq!((&manifest["name"], resolved(&manifest["start_url"])), (&json!("Mira"), link));
    let icon = image::load_from_memory(&proxy.call("GET", &resolved(&manifest["icons"][0]["src"]), &[], b"").ok().body)
        .unwrap();
    assert_eq!(format!("{}x{}", icon.width(), icon.height()), manifest["icons"][0]["sizes"]);
}
