//! The model's text as the player sees it: plain in the chat client, and in full on the stage.

mod display;
mod filter;
mod markup;
mod tags;

pub use display::{Section, display_text, has_html, render};
pub use filter::{Filter, Segment, client_copy, rewrite_block};
pub use tags::HeldTags;
