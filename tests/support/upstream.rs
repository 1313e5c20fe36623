//! A provider that records what it is sent and answers as it is told.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::text_of;

pub enum Answer {
    Text(String),
    /// These events, then the end of the body.
    Events(Vec<Value>),
    /// Sends the text, then waits for a signal or a hang-up before it finishes.
    Held(String, Receiver<()>),
    /// Waits for a signal before it sends anything.
    Late(String, Receiver<()>),
    /// A whole response, with this status and body.
    Status(u16, String),
    /// Exactly these bytes, and then silence.
    Raw(&'static str),
    /// A stream that repeats these bytes until the proxy hangs up.
    Endless(String),
}

pub type Chore = Arc<dyn Fn(&Value) -> Answer + Send + Sync>;

impl From<&str> for Answer {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

#[derive(Default)]
pub struct Upstream {
    pub port: u16,
    pub answers: Mutex<VecDeque<Answer>>,
    /// What a GET of each path gives. Such requests use up no answer, and are not recorded.
    pub pages: Mutex<HashMap<&'static str, Value>>,
    /// Each with its head in lower case.
    pub requests: Mutex<Vec<(String, Value)>>,
    /// The calls that the proxy made on its own, each with its head in lower case. They are not among `requests`.
    pub chores: Mutex<Vec<(String, Value)>>,
    /// Answers such a call, given its body. With none, a chapter gets a few words, and other calls count as any request.
    pub chore: Mutex<Option<Chore>>,
    pub connections: AtomicUsize,
    pub hang_ups: AtomicUsize,
}

impl Answer {
    /// Returns an error as providers write it.
    pub fn refusal(status: u16, message: &str) -> Self {
        Self::Status(status, json!({ "error": { "message": message } }).to_string())
    }

    /// Returns the event that adds `delta` to a reply.
    pub fn delta(delta: Value) -> Value {
        json!({ "choices": [{ "index": 0, "delta": delta }] })
    }

    /// Returns the event that ends a reply for this reason.
    pub fn end(reason: &str) -> Value {
        json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }] })
    }
}

impl Upstream {
    pub fn start(tls: Option<Arc<rustls::ServerConfig>>) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let upstream = Arc::new(Self { port: listener.local_addr().unwrap().port(), ..Self::default() });
        let shared = Arc::clone(&upstream);
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (upstream, tls) = (Arc::clone(&shared), tls.clone());
                upstream.connections.fetch_add(1, Ordering::SeqCst);
                socket.set_nodelay(true).unwrap();
                std::thread::spawn(move || match tls {
                    Some(tls) => {
                        upstream.serve(rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), socket))
                    }
                    None => upstream.serve(socket),
                });
            }
        });
        upstream
    }

    /// Returns its address for plain HTTP.
    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}/v1", self.port)
    }

    /// Queues the answer to a later request.
    pub fn will(&self, answer: impl Into<Answer>) {
        self.answers.lock().push_back(answer.into());
    }

    /// Has the calls that the proxy makes on its own answered by `chore`, and recorded apart.
    pub fn does_chores(&self, chore: impl Fn(&Value) -> Answer + Send + Sync + 'static) {
        *self.chore.lock() = Some(Arc::new(chore));
    }

    /// Returns the request line and the headers of the last request, in lower case.
    pub fn last_head(&self) -> String {
        self.requests.lock().last().unwrap().0.clone()
    }

    /// Returns the body of the last request.
    pub fn last(&self) -> Value {
        self.requests.lock().last().unwrap().1.clone()
    }

    pub fn messages(&self) -> Vec<Value> {
        self.last()["messages"].as_array().unwrap().clone()
    }

    /// Returns the last prompt as one text.
    pub fn prompt(&self) -> String {
        self.messages()
            .iter()
            .map(|message| format!("[{}]\n{}\n", message["role"].as_str().unwrap(), text_of(message)))
            .collect()
    }

    fn serve(&self, socket: impl Read + Write) {
        let mut socket = BufReader::new(socket);
        while let Some((head, body)) = read_request(&mut socket) {
            if let Some(path) = head.strip_prefix("get ").and_then(|rest| rest.split([' ', '?']).next()) {
                _ = self.serve_page(path, socket.get_mut());
                continue;
            }
            let request: Value = serde_json::from_slice(&body).unwrap_or_default();
            let mut chore = self.chore.lock().clone().filter(|_| head.contains("x-agentrp-purpose:"));
            if head.contains("x-agentrp-purpose: chronicle") {
                chore.get_or_insert_with(|| Arc::new(|_| "Time passed.".into()));
            }
            let record = if chore.is_some() { &self.chores } else { &self.requests };
            record.lock().push((head, request.clone()));
            let next = chore.map(|chore| chore(&request)).or_else(|| self.answers.lock().pop_front());
            if self.answer(next, &request, socket.get_mut()).is_err() {
                self.hang_ups.fetch_add(1, Ordering::SeqCst);
                return;
            }
        }
    }

    fn serve_page(&self, path: &str, socket: &mut impl Write) -> io::Result<()> {
        match self.pages.lock().get(path) {
            Some(page) => write_whole(socket, 200, &page.to_string()),
            None if path == "/v1/models" => write_whole(socket, 200, r#"{"data":[{"id":"mock-model"}]}"#),
            None => write_whole(socket, 404, "{}"),
        }
    }

    fn answer(&self, next: Option<Answer>, request: &Value, socket: &mut impl Write) -> io::Result<()> {
        // Unscripted, it echoes the player's first line, so that concurrent chats stay apart.
        let echo = || {
            let last = request["messages"].as_array().and_then(|all| all.last()).map(text_of).unwrap_or_default();
            format!("Re: {}", last.lines().next().unwrap_or_default())
        };
        let usage =
            json!({ "prompt_tokens": 11, "completion_tokens": 7, "prompt_tokens_details": { "cached_tokens": 5 } });
        let pieces = |text: &str| {
            text.chars()
                .collect::<Vec<_>>()
                .chunks(7)
                .map(|piece| Answer::delta(json!({ "content": String::from_iter(piece) })))
                .collect::<Vec<_>>()
        };
        let ending = [Answer::end("stop"), json!({ "choices": [], "usage": usage })];
        match next.unwrap_or_else(|| Answer::Text(echo())) {
            Answer::Raw(bytes) => socket.write_all(bytes.as_bytes()),
            Answer::Status(status, body) => write_whole(socket, status, &body),
            Answer::Text(text) if request["stream"] != true => write_whole(
                socket,
                200,
                &json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }], "usage": usage })
                    .to_string(),
            ),
            Answer::Text(text) => begin_stream(socket, &pieces(&text)).and_then(|()| finish_stream(socket, &ending)),
            Answer::Events(events) => begin_stream(socket, &events).and_then(|()| finish_stream(socket, &[])),
            Answer::Held(text, signal) => {
                begin_stream(socket, &pieces(&text))?;
                while signal.recv_timeout(Duration::from_millis(10)) == Err(RecvTimeoutError::Timeout) {
                    write_chunk(socket, ": waiting\n\n")?;
                }
                finish_stream(socket, &ending)
            }
            Answer::Late(text, signal) => {
                _ = signal.recv();
                self.answer(Some(Answer::Text(text)), request, socket)
            }
            Answer::Endless(data) => begin_stream(socket, &[])
                .and_then(|()| std::iter::repeat(&data).try_for_each(|data| write_chunk(socket, data))),
        }
    }
}

/// Reads one HTTP message, and returns its head in lower case and its body.
pub fn read_request(socket: &mut impl BufRead) -> Option<(String, Vec<u8>)> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        socket.read_line(&mut head).ok().filter(|read| *read > 0)?;
    }
    head.make_ascii_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    socket.read_exact(&mut body).ok().map(|()| (head, body))
}

fn write_whole(socket: &mut impl Write, status: u16, body: &str) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status} X\r\ncontent-type: application/json\r\nretry-after: 1\r\nlocation: /elsewhere\r\ncontent-length: {}",
        body.len()
    );
    socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
}

fn write_chunk(socket: &mut impl Write, data: &str) -> io::Result<()> {
    socket.write_all(format!("{:x}\r\n{data}\r\n", data.len()).as_bytes())
}

fn begin_stream(socket: &mut impl Write, events: &[Value]) -> io::Result<()> {
    socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n")?;
    events.iter().try_for_each(|event| write_chunk(socket, &format!("data: {event}\n\n")))
}

fn finish_stream(socket: &mut impl Write, events: &[Value]) -> io::Result<()> {
    events.iter().try_for_each(|event| write_chunk(socket, &format!("data: {event}\n\n")))?;
    write_chunk(socket, "")
}
