//! How messages change variables: macros, MVU commands and the card's scripts.

mod bridge;
mod by_hand;
mod game;
mod mvu;
mod pass;
mod settle;

pub use bridge::{describe_books, describe_message, describe_rules, describe_scripts};
pub use by_hand::set_by_hand;
pub use game::{Game, script_id};
pub use mvu::apply_text;
pub use pass::{Injected, Pass, Rendered};
pub use settle::{Settled, Stored, open_session, settle};
