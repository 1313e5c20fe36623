//! The wording and the language of the API's errors and warnings.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::*;

fn is_chinese(text: &str) -> bool {
    found(r"\p{Han}", text).len() > 3
}

#[test]
fn an_error_follows_the_language_of_its_request_and_keeps_its_code() {
    let proxy = Proxy::start();
    let refused: [(&str, &str, &[u8]); 5] = [
        ("POST", "/admin/api/library?filename=a.json", b"<html>"),
        ("GET", "/admin/api/sessions/0", b""),
        ("PUT", "/admin/api/upstreams/mine", br#"{"base_url": "ftp://a"}"#),
        ("POST", "/v1/chat/completions", br#"{"model": "m", "messages": []}"#),
        ("GET", "/nowhere", b""),
    ];
    for (method, path, body) in refused {
        let english = proxy.call(method, path, &[ADMIN], body);
        let chinese = proxy.call(method, path, &[ADMIN, CHINESE], body);
        assert!(is_chinese(&chinese.error()) && !is_chinese(&english.error()), "{path}: {}", chinese.error());
        assert_eq!(chinese.status, english.status);
        assert_eq!(chinese.json()["error"]["code"], english.json()["error"]["code"]);
    }
}

#[test]
fn a_failure_in_a_stream_follows_the_language_too() {
    let proxy = Proxy::start();
    proxy.upstream.will(Answer::Events(vec![Answer::delta(json!({ "content": "Once upon" }))]));
    let body = json!({ "model": "m", "stream": true, "messages": [{ "role": "user", "content": "Hello" }] });
    let response = proxy.call("POST", "/v1/chat/completions", &[CHINESE], body.to_string().as_bytes());
    assert_eq!((response.status, response.text()), (200, "Once upon".into()));
    assert!(is_chinese(&response.error()), "{}", response.error());
}

#[test]
fn a_provider_that_is_not_running_is_explained_in_plain_words() {
    let proxy = Proxy::start();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let form = json!({ "base_url": format!("http://{closed}/v1"), "model": "m" });
    assert_eq!(
        proxy.admin("PUT", "upstreams/mine", form.to_string().as_bytes()).error(),
        "Nothing answers at that address. The connection was refused. Check it, and that the provider is running."
    );
}

#[test]
fn a_stored_warning_is_worded_for_each_reader_and_missing_fields_are_one_last_line() {
    let proxy = Proxy::start();
    let card = json!({ "spec": "chara_card_v2", "data": { "name": "Mira", "description": "Hello, {{usr}}." } });
    let path = format!("/admin/api/library/{}", proxy.add(&card));
    let warnings = |headers: &[(&str, &str)]| proxy.call("GET", &path, headers, b"").json()["warnings"].take();

    let english: Vec<String> = serde_json::from_value(warnings(&[ADMIN])).unwrap();
    let [mistake, defaults] = english.as_slice() else { panic!("{english:?}") };
    assert!(mistake.contains("{{usr}}") && defaults.contains("“personality”, “scenario”"), "{english:?}");
    let Value::Array(chinese) = warnings(&[ADMIN, CHINESE]) else { panic!("no list") };
    assert!(chinese.len() == 2 && chinese.iter().all(|warning| is_chinese(&warning.to_string())), "{chinese:?}");
}
