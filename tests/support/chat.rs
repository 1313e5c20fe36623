//! A client that keeps what it was shown and sends it back, as chat interfaces do.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::{Answer, Proxy, Response, merged, wait_until};

#[derive(Clone)]
pub struct Chat {
    /// `model` and whatever else each request carries.
    pub fields: Value,
    pub headers: Vec<(&'static str, &'static str)>,
    pub history: Vec<Value>,
    /// Only this many of the last messages are sent.
    pub window: usize,
    /// What each message is sent as, with `TEXT` for itself and `#` for a number that no other request has.
    pub decoration: Option<&'static str>,
    pub session: String,
}

impl Chat {
    pub fn new(model: &str) -> Self {
        Self {
            fields: json!({ "model": model, "stream": true }),
            headers: Vec::new(),
            history: Vec::new(),
            window: usize::MAX,
            decoration: None,
            session: String::new(),
        }
    }

    pub fn model(&self) -> &str {
        self.fields["model"].as_str().unwrap()
    }

    /// Returns the chat with its model routed through this upstream.
    pub fn through(mut self, upstream: &str) -> Self {
        self.fields["model"] = format!("{}@{upstream}", self.model()).into();
        self
    }

    pub fn with_header(mut self, header: (&'static str, &'static str)) -> Self {
        self.headers.push(header);
        self
    }

    pub fn push(&mut self, role: &str, content: impl Into<Value>) -> &mut Self {
        self.history.push(json!({ "role": role, "content": content.into() }));
        self
    }

    /// Returns the body of the next request.
    pub fn body(&self) -> Value {
        static REQUESTS: AtomicUsize = AtomicUsize::new(0);
        let mut messages = self.history[self.history.len().saturating_sub(self.window)..].to_vec();
        if let Some(form) = self.decoration {
            let form = form.replace('#', &REQUESTS.fetch_add(1, Ordering::SeqCst).to_string());
            for message in &mut messages {
                message["content"] = form.replace("TEXT", message["content"].as_str().unwrap()).into();
            }
        }
        merged(json!({ "messages": messages }), self.fields.clone())
    }

    /// Sends the history, and returns the response as soon as its head has arrived. Dropping that hangs up.
    pub fn open(&self, proxy: &Proxy) -> ureq::http::Response<ureq::Body> {
        proxy.open("POST", "/v1/chat/completions", &self.headers, self.body().to_string().as_bytes()).unwrap()
    }

    /// Sends the history and notes the Session, without adding to the history.
    pub fn request(&mut self, proxy: &Proxy) -> Response {
        let response = proxy.call("POST", "/v1/chat/completions", &self.headers, self.body().to_string().as_bytes());
        if response.status == 200 {
            self.session = response.header("x-agentrp-session").into();
        }
        response
    }

    /// Sends the history, adds the reply to it, and returns that.
    #[track_caller]
    pub fn reply(&mut self, proxy: &Proxy) -> String {
        let text = self.request(proxy).ok().text();
        self.push("assistant", text.trim());
        text
    }

    /// Sends a line that the model meets with `answer`, and returns what the player is shown.
    #[track_caller]
    pub fn say(&mut self, proxy: &Proxy, text: &str, answer: impl Into<Answer>) -> String {
        proxy.upstream.will(answer);
        self.push("user", text).reply(proxy)
    }

    /// Sends `/rp` with this command, and returns the answer.
    pub fn command(&mut self, proxy: &Proxy, command: &str) -> String {
        self.push("user", format!("/rp {command}")).reply(proxy)
    }

    pub fn regenerate(&mut self, proxy: &Proxy, answer: impl Into<Answer>) -> String {
        proxy.upstream.will(answer);
        self.history.pop();
        self.reply(proxy)
    }

    /// Asks for more of the last reply, and joins the pieces.
    pub fn continue_with(&mut self, proxy: &Proxy, answer: &str) -> String {
        proxy.upstream.will(answer);
        let more = self.request(proxy).ok().text();
        let last = self.history.last_mut().unwrap();
        last["content"] = format!("{}{more}", last["content"].as_str().unwrap()).into();
        more
    }

    /// Has the model write `answer` and never finish, and hangs up once `seen` has arrived. Returns all that had.
    pub fn stop_after(&self, proxy: &Proxy, answer: &str, seen: &str) -> String {
        let (_never, signal) = std::sync::mpsc::channel();
        proxy.upstream.will(Answer::Held(answer.into(), signal));
        let hang_ups = || proxy.upstream.hang_ups.load(Ordering::SeqCst);
        let before = hang_ups();
        let response = self.open(proxy);
        let mut text = String::new();
        for line in BufReader::new(response.into_body().into_reader()).lines() {
            let event: Value = serde_json::from_str(line.unwrap().trim_start_matches("data: ")).unwrap_or_default();
            text.push_str(event["choices"][0]["delta"]["content"].as_str().unwrap_or_default());
            if text.ends_with(seen) {
                break;
            }
        }
        wait_until(|| hang_ups() > before);
        text
    }

    /// Returns the link to this chat's stage.
    pub fn stage_url(&self, proxy: &Proxy) -> String {
        proxy.get(&format!("sessions/{}", self.session))["stage_url"].as_str().unwrap().into()
    }

    /// Returns what a route of this chat's stage answers, such as `view`.
    pub fn read_stage(&self, proxy: &Proxy, route: &str) -> Value {
        proxy.call("GET", &format!("{}/{route}", self.stage_url(proxy)), &[], b"").ok().json()
    }

    /// Does something on this chat's stage.
    pub fn act(&self, proxy: &Proxy, action: &Value) -> Response {
        proxy.call("POST", &format!("{}/actions", self.stage_url(proxy)), &[], action.to_string().as_bytes())
    }

    /// Sends `/rp` with this command on this chat's stage.
    #[track_caller]
    pub fn command_on_stage(&self, proxy: &Proxy, command: &str) {
        self.act(proxy, &json!({ "command": { "text": format!("/rp {command}") } })).ok();
    }

    /// Returns the messages that this chat's stage lists.
    pub fn staged(&self, proxy: &Proxy) -> Vec<Value> {
        self.read_stage(proxy, "view")["messages"].as_array().unwrap().clone()
    }

    /// Exports this chat's Session, uploads the file, and returns a new chat that has resumed it.
    pub fn exported_and_resumed(&self, proxy: &Proxy) -> Self {
        let file = proxy.admin("GET", &format!("sessions/{}/export", self.session), b"").ok();
        let id = proxy.admin("POST", "library?filename=saved.jsonl", &file.body).ok().json()["id"].take();
        let mut resumed = Self::new(self.model());
        resumed.command(proxy, &format!("resume {}", id.as_str().unwrap()));
        resumed
    }

    /// Reads or changes one part of this chat's Session.
    pub fn admin(&self, proxy: &Proxy, method: &str, part: &str, body: &Value) -> Value {
        proxy.admin(method, &format!("sessions/{}/{part}", self.session), body.to_string().as_bytes()).ok().json()
    }

    /// Returns the game state of its Session.
    pub fn state(&self, proxy: &Proxy) -> Value {
        proxy.get(&format!("sessions/{}/state", self.session))["stat_data"].take()
    }

    /// Returns the inspector's record of a turn. The first is number 1.
    pub fn turn(&self, proxy: &Proxy, number: usize) -> Value {
        proxy.get(&format!("sessions/{}/turns/{number}", self.session))
    }
}
