//! OpenAI's Responses API, as clients speak it to the proxy.

mod ids;
mod input;
mod output;
mod request;
mod writer;

pub use ids::ResponseId;
pub use input::{Input, UnknownItemError};
pub use request::read_request;
pub use writer::ResponsesWriter;
