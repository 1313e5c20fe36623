//! A worker's end of its pipes to the proxy.

use std::io;

use rquickjs::{Ctx, Exception};

use crate::sandbox::fuel::Fuel;
use crate::sandbox::protocol::{self, FromWorker, MAX_WORKER_BODY_BYTES, ToWorker};

/// Sends the proxy a message.
pub fn send(head: &FromWorker, body: &str) -> io::Result<()> {
    protocol::send(&mut io::stdout().lock(), head, body)
}

/// Waits for the proxy's next message, and returns its head and body.
pub fn receive() -> io::Result<(ToWorker, String)> {
    protocol::receive(&mut io::stdin().lock())
}

/// Puts a question to the proxy, and returns the answer. Both are JSON.
pub fn ask(js: &Ctx, question: &str, fuel: &Fuel) -> rquickjs::Result<String> {
    if question.len() > MAX_WORKER_BODY_BYTES {
        return Err(Exception::throw_range(js, "it hands over too much data"));
    }
    if !fuel.is_cut_off() {
        send(&FromWorker::Ask, question)?;
        if let (ToWorker::Answer, answer) = receive()? {
            return Ok(answer);
        }
    }
    fuel.cut_off();
    Err(Exception::throw_message(js, "the call was stopped"))
}
