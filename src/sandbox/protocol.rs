//! What the proxy and a worker say to each other: a line of JSON, then a body of the length that it states.
//!
//! Sandboxed code has a say only in bodies, so nothing that it does can garble the conversation.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Failure;

/// The most that sandboxed code may hand to the proxy at once.
pub const MAX_WORKER_BODY_BYTES: usize = 32 << 20;
/// How much CPU time one call may take, on either side.
pub const CALL_CPU_TIME: Duration = Duration::from_millis(1500);

/// Names a saved runtime, by a hash of all that went into it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnapshotKey(pub [u8; 32]);

/// The head of a message from the proxy.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Call,
    Answer,
    /// Instead of an answer: give up the call.
    StopCall,
    /// Saves the runtime as it is now. There is no reply.
    Save(SnapshotKey),
    /// Goes back to that saved runtime or, if the worker has none such, to a bare one.
    Restore(SnapshotKey),
    /// Goes back to the last saved runtime now, so that the next pass need not wait for that. There is no reply.
    Rewind,
}

/// The head of a message from a worker.
#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    /// The kernel would not confine the worker, which serves all the same. The body says why.
    Unconfined,
    Restored {
        was_saved: bool,
    },
    Ask,
    Done(Footprint),
    Failed {
        failure: Failure,
        script: Option<String>,
        footprint: Footprint,
    },
}

/// What a call took.
#[derive(Default, Clone, Copy, Serialize, Deserialize)]
pub struct Footprint {
    /// The worker's CPU time, without the proxy's for its answers.
    pub cpu_time: Duration,
    /// The most that was in use at once since the runtime was restored.
    pub heap_bytes: usize,
}

/// Writes one message.
pub fn send(output: &mut impl Write, head: &impl Serialize, body: &str) -> io::Result<()> {
    let mut message = serde_json::to_vec(&(head, body.len()))?;
    message.push(b'\n');
    message.extend_from_slice(body.as_bytes());
    output.write_all(&message)?;
    output.flush()
}

/// Waits for one message, however long that takes, and returns its head and body.
pub fn receive<Head: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<(Head, String)> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line)?;
    let (head, length): (Head, usize) = serde_json::from_slice(&line)?;
    let mut body = String::with_capacity(length.min(MAX_WORKER_BODY_BYTES));
    if input.take(length as u64).read_to_string(&mut body)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((head, body))
}
