//! A provider that speaks every dialect, fails as it is told, and keeps a bill of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::{found, read_request};

/// A stream with this limit is held open after [`HELD_WORDS`], until the proxy hangs up.
pub const HELD_LIMIT: u64 = 77;
pub const HELD_WORDS: &str = "Slowly";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    /// Writes this many tokens, or as many as the request allows.
    Reply(u64),
    /// Thinks for so many tokens, and writes nothing.
    Empty(u64),
    /// Returns up in mid-reply, and says so.
    Interrupted(u64),
    /// Hangs up in mid-reply.
    Cut(u64),
    /// A filter stops the prompt, which is billed.
    Blocked,
    Refused(u16),
    RefusedUnder200,
    /// Refuses a request that may take more than this, as OpenRouter does on a low balance.
    Affords(u64),
}

/// Calls, prompt tokens, cached tokens and completion tokens.
pub type Figures = [u64; 4];

#[derive(Default)]
pub struct Books {
    pub outcomes: VecDeque<Outcome>,
    /// By dialect and model.
    pub bill: BTreeMap<(String, String), Figures>,
    pub largest_call: u64,
    /// The limit of each request for a reply.
    pub limits: Vec<Option<u64>>,
    /// Each dialect and purpose that was billed, and `stop` if a reply was stopped.
    pub seen: BTreeSet<String>,
}

pub struct BillingProvider {
    pub port: u16,
    pub books: Mutex<Books>,
}

struct Call {
    dialect: String,
    model: String,
    purpose: String,
    is_streamed: bool,
    /// A Chat Completions stream has no usage unless that is asked for.
    gets_usage: bool,
    limit: Option<u64>,
    prompt: u64,
    is_held: bool,
}

impl BillingProvider {
    pub fn start() -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let provider = Arc::new(Self { port: listener.local_addr().unwrap().port(), books: Mutex::default() });
        let shared = Arc::clone(&provider);
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let provider = Arc::clone(&shared);
                std::thread::spawn(move || provider.serve(socket));
            }
        });
        provider
    }

    fn serve(&self, socket: TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        let mut reader = BufReader::new(socket);
        let Some((head, body)) = read_request(&mut reader) else { return Ok(()) };
        let socket = reader.get_mut();
        let body: Value = serde_json::from_slice(&body).unwrap();
        let call = Call::read(&head, &body);
        let outcome = self.next_outcome(&call);
        let error = |status: u16, message: &str| json!({ "error": { "message": message, "code": status } });
        let written = match outcome {
            Outcome::Refused(status) => return respond(socket, status, &[error(status, "No.")], false),
            Outcome::RefusedUnder200 => return respond(socket, 200, &[error(502, "No.")], call.is_streamed),
            Outcome::Affords(most) if call.limit.is_none_or(|limit| limit > most) => {
                return respond(socket, 402, &[error(402, &format!("You can only afford {most}."))], false);
            }
            _ if call.purpose == "embedding" => {
                self.charge(&call, [1, call.prompt, 0, 0]);
                let vectors: Value =
                    body["input"].as_array().unwrap().iter().map(|_| json!({ "embedding": [1] })).collect();
                let answer = json!({ "data": vectors, "usage": { "prompt_tokens": call.prompt } });
                return respond(socket, 200, &[answer], false);
            }
            Outcome::Blocked => 0,
            Outcome::Reply(tokens)
            | Outcome::Empty(tokens)
            | Outcome::Interrupted(tokens)
            | Outcome::Cut(tokens)
            | Outcome::Affords(tokens) => tokens.min(call.limit.unwrap_or(u64::MAX)),
        };
        let figures = [1, call.prompt, call.prompt / 2, written];
        self.charge(&call, figures);
        respond(socket, 200, &call.answer(outcome, figures), call.is_streamed)?;
        if call.is_held {
            // This ends with the error of a write.
            loop {
                std::thread::sleep(Duration::from_millis(10));
                socket.write_all(b": waiting\n\n")?;
            }
        }
        Ok(())
    }

    fn next_outcome(&self, call: &Call) -> Outcome {
        let mut books = self.books.lock();
        if call.purpose != "embedding" {
            books.limits.push(call.limit);
        }
        match books.outcomes.pop_front().unwrap_or(Outcome::Reply(40)) {
            _ if call.is_held => Outcome::Cut(25),
            Outcome::Cut(tokens) if !call.is_streamed => Outcome::Interrupted(tokens),
            outcome => outcome,
        }
    }

    fn charge(&self, call: &Call, figures: Figures) {
        let mut books = self.books.lock();
        let line = books.bill.entry((call.dialect.clone(), call.model.clone())).or_default();
        *line = std::array::from_fn(|at| line[at] + figures[at]);
        books.largest_call = books.largest_call.max(figures[1] + figures[3]);
        books.seen.extend([call.dialect.clone(), call.purpose.clone()]);
        books.seen.extend(call.is_held.then(|| "stop".into()));
    }
}

impl Call {
    fn read(head: &str, body: &Value) -> Self {
        let first = |pattern, prefix| Some(found(pattern, head).first()?.strip_prefix(prefix)?.to_owned());
        let dialect = first(r"post /\w+", "post /").unwrap();
        let purpose = first(r"x-agentrp-purpose: \w+", "x-agentrp-purpose: ").unwrap_or("reply".into());
        let is_streamed = body["stream"] == true || head.contains("alt=sse");
        let limits = ["/max_tokens", "/max_completion_tokens", "/generationConfig/maxOutputTokens"];
        let prompt = ["system", "systemInstruction", "messages", "contents", "input"].map(|name| body.get(name));
        let limit = limits.iter().filter_map(|path| body.pointer(path)?.as_u64()).max();
        Self {
            model: first(r"/models/[\w.-]+", "/models/").unwrap_or_else(|| body["model"].as_str().unwrap().into()),
            gets_usage: !is_streamed || body["stream_options"]["include_usage"] == true,
            limit,
            prompt: prompt.iter().flatten().map(|part| part.to_string().len() as u64 / 6 + 1).sum(),
            is_held: is_streamed && limit == Some(HELD_LIMIT),
            dialect,
            purpose,
            is_streamed,
        }
    }

    /// Each dialect's stream gives running figures, so that a reply which breaks off has been reported too.
    fn answer(&self, outcome: Outcome, [_, prompt, cached, written]: Figures) -> Vec<Value> {
        let text = match outcome {
            _ if self.is_held => HELD_WORDS,
            Outcome::Empty(_) | Outcome::Blocked => "",
            _ => "The tide turns.",
        };
        let reason = |[finished, interrupted, blocked]: [&'static str; 3]| match outcome {
            Outcome::Cut(_) => None,
            Outcome::Interrupted(_) => Some(interrupted),
            Outcome::Blocked => Some(blocked),
            _ => Some(finished),
        };
        match self.dialect.as_str() {
            "anthropic" => {
                let usage = |written| json!({ "input_tokens": prompt - cached, "cache_read_input_tokens": cached, "output_tokens": written });
                let block = json!({ "type": "text", "text": text });
                let stop_reason = reason(["end_turn", "pause_turn", "refusal"]);
                if !self.is_streamed {
                    return vec![json!({ "content": [block], "stop_reason": stop_reason, "usage": usage(written) })];
                }
                vec![
                    json!({ "type": "message_start", "message": { "usage": usage(0) } }),
                    json!({ "type": "content_block_start", "content_block": block }),
                    json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage(written) }),
                ]
            }
            "gemini" => {
                let usage = json!({ "promptTokenCount": prompt, "cachedContentTokenCount": cached, "candidatesTokenCount": written / 2, "thoughtsTokenCount": written - written / 2 });
                let finish = reason(["STOP", "MALFORMED_RESPONSE", "SAFETY"]);
                let candidate = json!({ "content": { "parts": [{ "text": text }] }, "finishReason": finish });
                vec![json!({ "candidates": [candidate], "usageMetadata": usage })]
            }
            _ => {
                let usage = json!({ "prompt_tokens": prompt, "completion_tokens": written, "prompt_tokens_details": { "cached_tokens": cached } });
                let usage = self.gets_usage.then_some(usage);
                let finish = reason(["stop", "network_error", "content_filter"]);
                let choices = json!([{ "delta": { "content": text }, "finish_reason": finish }]);
                if self.is_streamed && finish.is_some() {
                    return vec![json!({ "choices": choices }), json!({ "choices": [], "usage": usage })];
                }
                vec![json!({ "choices": choices, "usage": usage })]
            }
        }
    }
}

/// Writes a response whose body ends with its connection.
fn respond(socket: &mut TcpStream, status: u16, parts: &[Value], is_stream: bool) -> io::Result<()> {
    let kind = if is_stream { "text/event-stream" } else { "application/json" };
    let frame = |part: &Value| if is_stream { format!("data: {part}\n\n") } else { part.to_string() };
    let head = format!("HTTP/1.1 {status} X\r\ncontent-type: {kind}\r\nretry-after: 0\r\nconnection: close");
    socket.write_all(format!("{head}\r\n\r\n{}", parts.iter().map(frame).collect::<String>()).as_bytes())
}
