//! What the proxy and a worker say to each other: one line of JSON at a time.

use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Failure;

const MAX_LINE_BYTES: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Call(Box<RawValue>),
    Answer(Box<RawValue>),
    /// Ends the pass. The worker throws its runtime away and makes the next one.
    Reset,
}

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Ready,
    Ask(Box<RawValue>),
    Done(Box<RawValue>),
    Failed(Failure),
}

pub fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)?;
    output.flush()
}

pub fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
