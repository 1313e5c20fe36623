//! Chats in and out, as SillyTavern keeps them.

mod chapters;
mod export;
mod import;
mod saved;

pub use chapters::{keep_chapters, waiting_chapters};
pub use export::export;
pub use import::import;
