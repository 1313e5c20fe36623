//! A caller who is slow, stalled or numerous hurts nobody else.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

/// Well below the silence that ends a request, so that nobody gets through only because the others were cut off.
const PATIENCE: Duration = Duration::from_secs(20);
const CHAT: &str = "/v1/chat/completions";

/// A request that is sent by hand, a part at a time.
struct RawRequest(TcpStream);

impl RawRequest {
    /// Sends the head of a request whose body will have `length` bytes. `line` is like `POST /path`.
    fn begin(base_url: &str, line: &str, headers: &[(&str, &str)], length: usize) -> Self {
        let mut request = Self::connect(base_url);
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        request.send(format!("{line} HTTP/1.1\r\nhost: localhost\r\n{headers}content-length: {length}\r\n\r\n"));
        request
    }

    fn whole(base_url: &str, line: &str, key: (&str, &str), body: &Value) -> Self {
        let body = body.to_string();
        let mut request = Self::begin(base_url, line, &[key], body.len());
        request.send(body);
        request
    }

    fn connect(base_url: &str) -> Self {
        let socket = TcpStream::connect(base_url.trim_start_matches("http://")).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(socket)
    }

    fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).unwrap();
    }

    fn is_answered(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        let is_answered = self.0.peek(&mut [0]).is_ok();
        self.0.set_nonblocking(false).unwrap();
        is_answered
    }

    #[track_caller]
    fn status(&mut self) -> u16 {
        let mut line = [0; 12];
        self.0.read_exact(&mut line).expect("no answer came");
        String::from_utf8_lossy(&line[9..]).parse().unwrap()
    }

    /// Returns the status, and the rest of an answer that is an error.
    #[track_caller]
    fn refusal(&mut self) -> (u16, String) {
        let status = self.status();
        let mut rest = Vec::new();
        BufReader::new(&self.0).read_until(b'}', &mut rest).unwrap();
        (status, String::from_utf8(rest).unwrap())
    }
}

/// Returns the refusal of one of these requests, once one has been answered.
fn first_refusal(requests: &mut [RawRequest]) -> (u16, String) {
    wait_until(|| requests.iter().any(RawRequest::is_answered));
    requests.iter_mut().find(|request| request.is_answered()).unwrap().refusal()
}

fn takes_a_turn(proxy: &Proxy, profile: &str, key: (&str, &str)) -> bool {
    let body = Chat::new(profile).push("user", "Hello.").body();
    RawRequest::whole(&proxy.url, &format!("POST {CHAT}"), key, &body).status() == 200
}

#[test]
fn trickling_uploads_hold_up_no_other_and_arrive_in_the_end() {
    let proxy = Proxy::start();
    let [ann, bob, cyd] = ["Ann", "Bob", "Cyd"].map(|name| proxy.player(name, Value::Null));
    let mut trickling = Vec::new();
    for (number, key) in [ann, bob].into_iter().cycle().take(12).enumerate() {
        let file = card(&[], json!({ "name": format!("Card {number}"), "description": "x".repeat(300_000) }));
        let mut first = file.to_string();
        let line = if number % 3 == 0 { "POST /player/api/check" } else { "POST /player/api/library" };
        let mut upload = RawRequest::begin(&proxy.url, line, &[key], first.len());
        let rest = first.split_off(1_000);
        upload.send(first);
        trickling.push((upload, rest));
    }
    assert_eq!(RawRequest::whole(&proxy.url, "POST /admin/api/library", ADMIN, &plain_card()).status(), 201);
    let own = card(&[], json!({ "name": "Cyd's" }));
    assert_eq!(RawRequest::whole(&proxy.url, "POST /player/api/library", cyd, &own).status(), 201);

    std::thread::scope(|scope| {
        for (mut upload, rest) in trickling {
            scope.spawn(move || {
                upload.send(rest);
                assert!(upload.status() < 300);
            });
        }
    });
}

#[test]
fn unfinished_requests_fill_only_their_own_callers_share_of_the_queue() {
    rlimit::increase_nofile_limit(4_096).unwrap();
    let proxy = Proxy::with("client_keys = ['first', 'second']", "");
    let profile = proxy.add(&plain_card());
    let [ann, bob] = ["Ann", "Bob"].map(|name| proxy.player(name, Value::Null));
    let [first, second] = ["Bearer first", "Bearer second"].map(|key| ("authorization", key));
    for (crowding, other) in [(ann, bob), (first, second)] {
        let begin = |_| RawRequest::begin(&proxy.url, &format!("POST {CHAT}"), &[crowding], 100);
        let mut stalled: Vec<_> = (0..1_100).map(begin).collect();
        let (status, refusal) = first_refusal(&mut stalled);
        assert!(takes_a_turn(&proxy, &profile, other));
        assert!(status == 503 && refusal.contains("retry-after") && refusal.contains("this key"), "{refusal}");
    }
}

#[test]
fn unfinished_bodies_take_only_their_own_callers_share_of_memory() {
    let proxy = Proxy::start();
    let [ann, bob] = ["Ann", "Bob"].map(|name| proxy.player(name, Value::Null));
    let chat = proxy.chat(&plain_card(), json!({}));
    let mut anns = chat.clone().with_header(ann);
    anns.command(&proxy, "start");
    let stage = anns.stage_url(&proxy);
    let (side_url, token) = stage.split_once("/s/").unwrap();
    let routes = [
        (&*proxy.url, format!("POST {CHAT}")),
        (&*proxy.url, "POST /player/api/sessions".into()),
        (side_url, format!("POST /s/{token}/actions")),
    ];
    for (base_url, line) in routes {
        let mut stalled: Vec<_> = (0..40).map(|_| RawRequest::begin(base_url, &line, &[ann], 8 << 20)).collect();
        let (status, refusal) = first_refusal(&mut stalled);
        assert!(status == 503 && refusal.contains("this key"), "{line}: {refusal}");
        assert!(takes_a_turn(&proxy, chat.model(), bob));
        drop(stalled);
        wait_until(|| takes_a_turn(&proxy, chat.model(), ann));
    }
}

#[test]
fn downloads_that_nobody_reads_take_only_their_own_callers_share_of_memory() {
    let proxy = Proxy::start();
    let ann = proxy.player("Ann", Value::Null);
    let id = proxy.add(&card(&[], json!({ "description": "x".repeat(7 << 20) })));
    let line = format!("GET /player/api/library/{id}/original");
    let mut unread = Vec::new();
    let refused = (0..200).map(|_| RawRequest::begin(&proxy.url, &line, &[ann], 0)).find_map(|mut download| {
        let status = download.status();
        unread.push(download);
        Some(status).filter(|status| *status != 200)
    });
    assert_eq!(refused, Some(503));
    assert!(proxy.admin("GET", &format!("library/{id}/original"), b"").ok().body.len() > 7 << 20);
}

#[test]
fn a_form_that_never_comes_to_its_file_is_refused() {
    let proxy = Proxy::start();
    let headers = [proxy.player("Ann", Value::Null), ("content-type", "multipart/form-data; boundary=edge")];
    let mut upload = RawRequest::begin(&proxy.url, "POST /player/api/library", &headers, 1 << 30);
    upload.send(vec![b'x'; 8 << 20]);
    let (status, refusal) = upload.refusal();
    assert!(status == 400 && refusal.contains("boundary"), "{refusal}");
}

#[cfg(unix)]
#[test]
fn neither_strangers_nor_a_player_can_use_up_the_connections() {
    let mut proxy = Proxy::start();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -n 256; exec "$0" "$@""#]).arg(command(proxy.folder.path()).get_program());
    proxy.restart_as(limited.env_clear().current_dir(proxy.folder.path()));
    let profile = proxy.add(&plain_card());
    let [ann, bob] = ["Ann", "Bob"].map(|name| proxy.player(name, Value::Null));
    let body = Chat::new(&profile).push("user", "Hello.").body().to_string();
    let mut slow =
        RawRequest::begin(&proxy.url, &format!("POST {CHAT}"), &[bob, ("expect", "100-continue")], body.len());
    assert_eq!(slow.status(), 100);
    slow.0.read_exact(&mut [0; " Continue\r\n\r\n".len()]).unwrap();

    let strangers: Vec<_> = (0..300).map(|_| RawRequest::connect(&proxy.url)).collect();
    assert!(takes_a_turn(&proxy, &profile, bob));
    let begin = |_| {
        let mut request =
            RawRequest::begin(&proxy.url, "POST /player/api/sessions", &[ann, ("expect", "100-continue")], 9);
        (request.status(), request)
    };
    let stalled: Vec<_> = (0..300).map(begin).collect();
    assert_eq!((stalled[0].0, stalled[299].0), (100, 503));
    assert!(takes_a_turn(&proxy, &profile, bob));
    slow.send(body);
    assert_eq!(slow.status(), 200);
    drop(strangers);
}
