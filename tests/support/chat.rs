//! A client that keeps what it was shown and sends it back, as chat interfaces do.

use serde_json::{Value, json};

use super::{Answer, Proxy, Response, merged};

#[derive(Clone)]
pub struct Chat {
    /// `model` and whatever else each request carries.
    pub fields: Value,
    pub history: Vec<Value>,
    /// Only this many of the last messages are sent.
    pub window: usize,
    pub session: String,
}

impl Chat {
    pub fn new(model: &str) -> Self {
        Self {
            fields: json!({ "model": model, "stream": true }),
            history: Vec::new(),
            window: usize::MAX,
            session: String::new(),
        }
    }

    pub fn model(&self) -> &str {
        self.fields["model"].as_str().unwrap()
    }

    pub fn through(mut self, upstream: &str) -> Self {
        self.fields["model"] = format!("{}@{upstream}", self.model()).into();
        self
    }

    pub fn push(&mut self, role: &str, content: impl Into<Value>) -> &mut Self {
        self.history.push(json!({ "role": role, "content": content.into() }));
        self
    }

    pub fn body(&self) -> Value {
        merged(
            json!({ "messages": self.history[self.history.len().saturating_sub(self.window)..] }),
            self.fields.clone(),
        )
    }

    pub fn request(&mut self, proxy: &Proxy) -> Response {
        let response = proxy.complete(&self.body());
        if response.status == 200 {
            self.session = response.header("x-agentrp-session").into();
        }
        response
    }

    #[track_caller]
    pub fn reply(&mut self, proxy: &Proxy) -> String {
        let text = self.request(proxy).ok().text();
        self.push("assistant", text.trim());
        text
    }

    #[track_caller]
    pub fn say(&mut self, proxy: &Proxy, text: &str, answer: impl Into<Answer>) -> String {
        proxy.upstream.will(answer);
        self.push("user", text).reply(proxy)
    }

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

    pub fn state(&self, proxy: &Proxy) -> Value {
        proxy.get(&format!("sessions/{}/state", self.session))["stat_data"].take()
    }

    pub fn turn(&self, proxy: &Proxy, number: usize) -> Value {
        proxy.get(&format!("sessions/{}/turns/{number}", self.session))
    }
}
