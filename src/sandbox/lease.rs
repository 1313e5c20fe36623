//! Talking to one worker, for the length of a pass.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::process::Worker;
use super::protocol::{CALL_CPU_TIME, Footprint, FromWorker, SnapshotKey, ToWorker};
use super::{CallError, CpuBudget, Failure, Host, Question, Sandbox, SandboxCall, SandboxDown, Unanswered};
use crate::chat::Category;
use crate::content::Object;
use crate::words::{Phrase, phrase};

/// A worker is sure to give memory back only by ending, so one whose heap has grown past this is not used again.
const MAX_REUSED_HEAP_BYTES: usize = 32 << 20;

/// One worker, which goes back to the pool when this is dropped. Begin with [`Self::restore`].
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    /// None during a call, and once the worker is dead.
    worker: Option<Worker>,
    /// The CPU time of all calls together, and the largest heap.
    footprint: Footprint,
}

/// A question or a result, with the scopes that the code changed on its way there.
#[derive(Deserialize)]
struct Envelope<T> {
    content: T,
    variables: Object,
}

impl Sandbox {
    /// Returns the lease of a worker whose local time is `utc_offset` seconds east of UTC, waiting if all are busy.
    pub fn lease(&self, utc_offset: i32) -> Result<Lease<'_>, SandboxDown> {
        Ok(Lease { sandbox: self, worker: Some(self.take(utc_offset)?), footprint: Footprint::default() })
    }
}

impl Lease<'_> {
    /// Replaces the runtime with the one saved under `key`, or else a bare one. Returns whether one was saved.
    pub fn restore(&mut self, key: SnapshotKey) -> Result<bool, SandboxDown> {
        let mut worker = self.take_worker()?;
        worker.send(&ToWorker::Restore(key), "");
        let (FromWorker::Restored { was_saved }, _) = worker.receive()? else {
            return Err(worker.cause_of_death());
        };
        self.worker = Some(worker);
        Ok(was_saved)
    }

    /// Has the worker save its runtime for later passes, of any Session. So it must not have seen one.
    pub fn save(&mut self, key: SnapshotKey) {
        if let Some(worker) = &mut self.worker {
            worker.send(&ToWorker::Save(key), "");
        }
    }

    /// Runs one call to its end, with `host` answering its questions.
    pub fn call(&mut self, call: &SandboxCall, host: &mut dyn Host) -> Result<Value, CallError> {
        let mut worker = self.take_worker().map_err(CallError::Down)?;
        let answering = CpuBudget::of(CALL_CPU_TIME);
        worker.send(&ToWorker::Call, &json!({ "call": call, "variables": host.changed_scopes() }).to_string());
        loop {
            match worker.receive().map_err(CallError::Down)? {
                (FromWorker::Ask, _) if answering.is_spent() => worker.send(&ToWorker::StopCall, ""),
                (FromWorker::Ask, question) => match answer(&question, host) {
                    Some(answer) => worker.send(&ToWorker::Answer, &answer.to_string()),
                    None => worker.send(&ToWorker::StopCall, ""),
                },
                (FromWorker::Done(footprint), result) => {
                    self.count(footprint);
                    self.worker = Some(worker);
                    return open(&result, host).map_err(|error| CallError::Piece {
                        failure: Failure::new(Category::Output, Phrase::verbatim(error)),
                        script: None,
                    });
                }
                (FromWorker::Failed { mut failure, script, footprint }, _) => {
                    self.count(footprint);
                    if failure.category != Category::Killed {
                        self.worker = Some(worker);
                    }
                    if failure.category == Category::Unavailable && answering.is_spent() {
                        failure = Failure::new(Category::Timeout, phrase!("failure-asks-too-much"));
                    }
                    return Err(CallError::Piece { failure, script });
                }
                (FromWorker::Restored { .. } | FromWorker::Unconfined, _) => {
                    return Err(CallError::Down(worker.cause_of_death()));
                }
            }
        }
    }

    /// Returns the CPU time that the worker has spent on this lease's calls.
    pub fn cpu_time(&self) -> Duration {
        self.footprint.cpu_time
    }

    fn count(&mut self, call: Footprint) {
        self.footprint.cpu_time += call.cpu_time;
        self.footprint.heap_bytes = self.footprint.heap_bytes.max(call.heap_bytes);
    }

    fn take_worker(&mut self) -> Result<Worker, SandboxDown> {
        self.worker.take().ok_or_else(|| SandboxDown("the worker has ended".into()))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if self.footprint.heap_bytes > MAX_REUSED_HEAP_BYTES {
            self.worker = None;
        }
        if let Some(worker) = &mut self.worker {
            worker.send(&ToWorker::Rewind, "");
        }
        self.sandbox.give_back(self.worker.take());
    }
}

/// Hands an envelope's scopes to the host, and returns its content.
fn open<T: DeserializeOwned>(envelope: &str, host: &mut dyn Host) -> serde_json::Result<T> {
    let Envelope { content, variables } = serde_json::from_str(envelope)?;
    host.receive_scopes(variables);
    Ok(content)
}

/// Returns the answer to a question, or `None` if the host wants the call stopped.
fn answer(envelope: &str, host: &mut dyn Host) -> Option<Value> {
    // In two steps, so that the scopes arrive even with a question that makes no sense.
    let question = match open(envelope, host).and_then(serde_json::from_value) {
        Ok(question) => question,
        Err(error) => return Some(json!({ "error": error.to_string() })),
    };
    // The module loader asks from outside JavaScript, where nothing could take in the variables.
    let is_from_loader = matches!(question, Question::Module(_));
    match host.answer(question) {
        Ok(result) if is_from_loader => Some(result),
        Ok(result) => Some(json!({ "result": result, "variables": host.changed_scopes() })),
        Err(Unanswered::Error(error)) => Some(json!({ "error": error })),
        Err(Unanswered::StopCall) => None,
    }
}
