//! Reaching providers, and living with what they answer.

use std::io::{BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use serde_json::json;

use crate::support::*;

fn tls_upstream() -> (Arc<Upstream>, tempfile::NamedTempFile) {
    let certified = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(certified.signing_key.serialize_der().into());
    #[allow(deprecated)]
    let config =
        rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certified.cert.der().clone()], key);
    let mut root = tempfile::NamedTempFile::new().unwrap();
    root.write_all(certified.cert.pem().as_bytes()).unwrap();
    (Upstream::start(Some(config.unwrap().into())), root)
}

/// A proxy that joins every tunnel to `port`. Returns its address, and what `greet` learns from each client.
fn tunnel_to(port: u16, greet: fn(&mut TcpStream) -> String) -> (SocketAddr, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (asked, log) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut near in listener.incoming().flatten() {
            asked.send(greet(&mut near)).unwrap();
            let far = TcpStream::connect(("127.0.0.1", port)).unwrap();
            for (mut from, mut to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    (address, log)
}

fn greet_in_http(client: &mut TcpStream) -> String {
    let (head, _) = read_request(&mut BufReader::new(&*client)).unwrap();
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    head
}

/// Returns the user, the password and the host, as they were sent.
fn greet_in_socks5(client: &mut TcpStream) -> String {
    let mut heard = String::new();
    for answer in [&[5, 2][..], &[1, 0], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
        let mut message = [0; 256];
        let length = client.read(&mut message).unwrap();
        heard.push_str(&String::from_utf8_lossy(&message[..length]));
        client.write_all(answer).unwrap();
    }
    heard
}

fn ask(proxy: &Proxy) -> Response {
    Chat::new("plain").push("user", "Hello.").request(proxy)
}

#[test]
fn tls_is_verified_and_pooled_and_follows_the_proxy_variables() {
    let (upstream, root) = tls_upstream();
    let (address, tunnels) = tunnel_to(upstream.port, greet_in_http);
    let tunnel = format!("http://{address}");
    let base_url = format!("https://localhost:{}/v1", upstream.port);
    let start = |environment: &[_]| Proxy::against(Arc::clone(&upstream), &base_url, "", "", environment);
    let trust = ("SSL_CERT_FILE", root.path().to_str().unwrap());

    let direct = start(&[trust, ("HTTPS_PROXY", &tunnel), ("NO_PROXY", "localhost")]);
    let requests = 10;
    for _ in 0..requests {
        assert_eq!(ask(&direct).text(), "Re: Hello.");
    }
    assert!(upstream.connections.load(Ordering::SeqCst) < requests && tunnels.try_recv().is_err());

    assert_eq!(ask(&start(&[trust, ("HTTPS_PROXY", &tunnel)])).text(), "Re: Hello.");
    assert!(tunnels.try_recv().unwrap().starts_with("connect localhost:"));
    assert!(ask(&start(&[])).error().contains("certificate"));
}

#[test]
fn a_socks_proxy_carries_all_but_plain_http_to_a_host_nearby() {
    let (upstream, root) = tls_upstream();
    let plain = Upstream::start(None);
    for (upstream, base_url, is_carried) in [
        (upstream, "https://localhost/v1".to_owned(), true),
        (Arc::clone(&plain), "http://provider.test/v1".to_owned(), true),
        (Arc::clone(&plain), plain.base_url(), false),
    ] {
        let (address, tunnels) = tunnel_to(upstream.port, greet_in_socks5);
        let socks = format!("socks5://sam:sesame@{address}");
        let environment = [("SSL_CERT_FILE", root.path().to_str().unwrap()), ("ALL_PROXY", &socks)];
        assert_eq!(ask(&Proxy::against(upstream, &base_url, "", "", &environment)).text(), "Re: Hello.");
        assert_eq!(tunnels.try_recv().is_ok_and(|heard| heard.contains("sesame")), is_carried, "{base_url}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_file_descriptors_is_named() {
    let proxy = Proxy::with("data_dir = 'data'", "context_tokens = 8000");
    // This opens the client's connection and the database's, but none to the provider.
    Chat::new("plain@preview").push("user", "Hello.").reply(&proxy);
    rlimit::prlimit(proxy.process.id().try_into().unwrap(), rlimit::Resource::NOFILE, Some((0, 0)), None).unwrap();
    let response = ask(&proxy);
    assert!(response.status == 503 && response.error().contains("file descriptors"), "{}", response.error());
}

#[test]
fn every_kind_of_failure_is_named() {
    let proxy = Proxy::with("", "timeout_seconds = 1");
    let part = Answer::delta(json!({ "content": "Half" }));
    let (_signal, never) = std::sync::mpsc::channel();
    let cases = [
        (Answer::Status(401, format!(r#"[{{"error":{{"message":"Bad key {UPSTREAM_KEY}"}}}}]"#)), 401, "Bad key [key]"),
        (Answer::Status(503, "Overloaded".into()), 503, "Overloaded"),
        (Answer::Status(307, String::new()), 502, "redirects are not followed"),
        (Answer::Status(200, "<html>".into()), 502, "not in the expected format"),
        (Answer::Status(200, r#"{"error":{"message":"No credit","code":402}}"#.into()), 402, "No credit"),
        (Answer::Events(vec![part.clone()]), 502, "cut off"),
        (Answer::Events(vec![part.clone(), json!({ "error": { "message": "Mid-stream" } })]), 502, "Mid-stream"),
        (Answer::Raw("not HTTP at all\r\n\r\n"), 502, "cannot reach"),
        (Answer::Status(502, "<!DOCTYPE html><title>Bad gateway".into()), 502, "with a web page"),
        (Answer::Held(String::new(), never), 504, "silent"),
        (Answer::Raw(""), 504, "silent"),
        (Answer::Raw("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\ndata: {"), 504, "silent"),
        (
            Answer::Endless(format!("data: {}\n\n", Answer::delta(json!({ "content": "x".repeat(9_999) })))),
            502,
            "over the limit",
        ),
        (Answer::Endless(format!("data: {}", "x".repeat(99_999))), 502, "over the limit"),
    ];
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.push("user", "Hello.").fields["stream"] = false.into();
    for (answer, status, message) in cases {
        proxy.upstream.will(answer);
        let response = chat.request(&proxy);
        assert!(
            response.status == status && response.error().contains(message),
            "{message}: {} {}",
            response.status,
            response.error()
        );
    }
    assert_eq!(chat.reply(&proxy), "Re: Hello.");
}

#[test]
fn odd_chunks_are_read_and_reasoning_passes() {
    let proxy = Proxy::start();
    let deltas = [
        json!({ "role": "assistant", "content": null }),
        json!({ "reasoning_content": "Hm." }),
        json!({ "content": [{ "type": "text", "text": "Yes." }] }),
    ];
    let ending = [Answer::end("length"), json!({ "choices": [], "usage": { "prompt_cache_hit_tokens": 64 } })];
    proxy.upstream.will(Answer::Events(deltas.map(Answer::delta).into_iter().chain(ending).collect()));
    let mut chat = proxy.started(&plain_card(), json!({}));
    let response = chat.push("user", "Hello.").request(&proxy);
    assert_eq!(
        (&*response.text(), &response.events()[1]["choices"][0]["delta"]),
        ("Yes.", &json!({ "reasoning_content": "Hm." }))
    );
    assert_eq!(chat.turn(&proxy, 1)["usage"]["cached_tokens"], 64);
}
