//! Chats in and out, as SillyTavern keeps them.

mod export;
mod import;
mod saved;

pub use export::export;
pub use import::{import, keep_chapters, waiting_chapters};
