//! Anthropic's Messages API, as the proxy speaks it to a provider.

mod answer;
mod body;
mod messages;

pub use answer::MessageReader;
pub use body::write_request;

/// The sealed member that carries a reply's thinking blocks, which Claude wants back within a call chain.
pub const SIGNED_THINKING: &str = "anthropic_thinking";
