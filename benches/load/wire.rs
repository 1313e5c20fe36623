//! A provider and a client that do as little as they can, so that what lies between them is what gets measured.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::content::prose;
use crate::support::{Proxy, Upstream, read_request};

pub const CHUNKS: usize = 300;
/// LiteLLM will not start without a key, so every contender is sent one.
pub static KEY: LazyLock<String> =
    LazyLock::new(|| format!("sk-{:032x}{:032x}", fastrand::u128(..), fastrand::u128(..)));
static REPLIES: AtomicUsize = AtomicUsize::new(0);

/// Gives the port of a provider that streams at this pace. Each of its replies is different.
pub fn provider(pace: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            std::thread::spawn(move || serve(&socket, pace));
        }
    });
    port
}

fn envelope(kind: &str, choice: Value) -> Value {
    json!({ "id": "chatcmpl-1", "object": kind, "created": 1, "model": "mock-model", "choices": [choice] })
}

/// In the dialect that the request's path asks for.
fn whole_answer(head: &str, text: &str, prompt_tokens: usize) -> Value {
    let reply_tokens = text.len() / 4;
    if head.starts_with("post /v1/messages") {
        let usage = json!({ "input_tokens": prompt_tokens, "output_tokens": reply_tokens });
        json!({ "type": "message", "role": "assistant", "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "usage": usage })
    } else if head.starts_with("post /v1/models/") {
        let usage = json!({ "promptTokenCount": prompt_tokens, "candidatesTokenCount": reply_tokens });
        json!({ "usageMetadata": usage, "candidates": [{ "content": { "role": "model", "parts": [{ "text": text }] }, "finishReason": "STOP" }] })
    } else {
        let message = json!({ "role": "assistant", "content": text });
        let mut answer =
            envelope("chat.completion", json!({ "index": 0, "message": message, "finish_reason": "stop" }));
        let total_tokens = prompt_tokens + reply_tokens;
        answer["usage"] =
            json!({ "prompt_tokens": prompt_tokens, "completion_tokens": reply_tokens, "total_tokens": total_tokens });
        answer
    }
}

fn serve(mut socket: &TcpStream, pace: Duration) -> std::io::Result<()> {
    socket.set_nodelay(true)?;
    let mut reader = BufReader::with_capacity(1 << 16, socket);
    while let Some((head, body)) = read_request(&mut reader) {
        if head.starts_with("get ") {
            let models = json!({ "object": "list", "data": [{ "id": "mira", "object": "model" }] }).to_string();
            write!(
                socket,
                "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{models}",
                models.len()
            )?;
            continue;
        }
        let number = REPLIES.fetch_add(1, Ordering::Relaxed);
        if memchr::memmem::find(&body, b"\"stream\":true").is_none() {
            let text = format!("{} <UpdateVariable>_.add('hp', 1);</UpdateVariable>", prose(number, 750));
            let answer = whole_answer(&head, &text, body.len() / 4).to_string();
            socket.write_all(
                format!(
                    "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{answer}",
                    answer.len()
                )
                .as_bytes(),
            )?;
            continue;
        }
        socket
            .write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n")?;
        let chunk = |data: &dyn std::fmt::Display| format!("{:x}\r\ndata: {data}\n\n\r\n", data.to_string().len() + 8);
        let event = |delta: Value, end: Value| {
            chunk(&envelope("chat.completion.chunk", json!({ "index": 0, "delta": delta, "finish_reason": end })))
        };
        // LiteLLM ends a stream whose chunks are all the same.
        let words = ["a", "b"].map(|word| event(json!({ "content": format!(" {word}{number}") }), Value::Null));
        for word in words.iter().cycle().take(CHUNKS) {
            socket.write_all(word.as_bytes())?;
            std::thread::sleep(pace);
        }
        socket.write_all(format!("{}{}0\r\n\r\n", event(json!({}), "stop".into()), chunk(&"[DONE]")).as_bytes())?;
    }
    Ok(())
}

pub fn proxy_to(port: u16) -> Proxy {
    Proxy::against(Upstream::default().into(), &format!("http://127.0.0.1:{port}/v1"), "", "", &[])
}

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn to(port: u16) -> Self {
        let socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
        socket.set_nodelay(true).unwrap();
        Self(BufReader::new(socket))
    }

    pub fn of(proxy: &Proxy) -> Self {
        Self::to(proxy.url.rsplit(':').next().unwrap().parse().unwrap())
    }

    pub fn reconnected(&self) -> Self {
        Self::to(self.0.get_ref().peer_addr().unwrap().port())
    }

    /// Gives how long the answer took, and its body unless it was a stream.
    pub fn post(&mut self, body: &str) -> (Duration, Vec<u8>) {
        let request = format!(
            "POST /v1/chat/completions HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            *KEY,
            body.len()
        );
        let started = Instant::now();
        self.0.get_mut().write_all(request.as_bytes()).unwrap();
        let (head, answer) = read_request(&mut self.0).unwrap();
        assert!(head.starts_with("http/1.1 200"), "{head}{}", String::from_utf8_lossy(&answer));
        if head.contains("chunked") {
            let mut lines = self.0.by_ref().lines().map(Result::unwrap);
            assert!(lines.by_ref().take_while(|line| line != "0").filter(|line| line.contains("[DONE]")).count() == 1);
            lines.next();
        }
        (started.elapsed(), answer)
    }
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The time that the process has spent on a CPU, in all its threads.
pub fn cpu(process: &std::process::Child) -> Duration {
    clock_getcpuclockid(Pid::from_raw(process.id().cast_signed())).unwrap().now().unwrap().into()
}
