//! What the protocols that clients speak have in common.

use serde_json::Value;

use crate::chat::{Delta, Ending};

/// Writes the response to one request: either [`whole`](Self::whole), or as a stream's events, appended to `output`.
pub trait ReplyWriter {
    /// Returns the body of an unstreamed response. `reply` has absorbed every delta.
    fn whole(&mut self, reply: &Delta, ending: &Ending) -> String;

    /// Opens a stream.
    fn begin(&mut self, output: &mut Vec<u8>);

    /// Writes one piece of the reply.
    fn delta(&mut self, output: &mut Vec<u8>, delta: &Delta);

    /// Ends a stream that went well.
    fn finish(&mut self, output: &mut Vec<u8>, ending: &Ending);

    /// Ends a stream with an error, which has `message`, `type` and `code`.
    fn fail(&mut self, output: &mut Vec<u8>, error: &Value);
}
