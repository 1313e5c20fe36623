//! OpenAI's Chat Completions, which clients speak to the proxy and the proxy to most providers.

mod body;
mod chunk;
mod parts;
mod request;
mod response;

pub(super) use body::write_request;
pub(super) use chunk::{read_chunk, report_of};
pub use request::read_request;
pub use response::CompletionWriter;
