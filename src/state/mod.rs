//! How messages change variables: macros, MVU commands and the card's scripts.

mod bridge;
mod by_hand;
mod describe;
mod evaluate;
mod game;
mod initial;
mod listeners;
mod mvu;
mod pass;
mod reload;
mod repair;
mod scripts;
mod settle;
mod warm_up;

pub use by_hand::{ManualEditError, conform_by_hand, set_by_hand};
pub use describe::{CardMessage, NamedBook, OwnedRule, OwnedScript, describe_books, describe_rules, describe_scripts};
pub use evaluate::evaluate_template;
pub use game::Game;
pub use initial::{has_initial_data, is_clash};
pub use listeners::ScriptInjection;
pub use mvu::{Refusal, UpdateReport, apply_text, is_pair};
pub use pass::{Pass, RenderedPiece};
pub use reload::{RefillReport, refill_state};
pub use repair::{repair_prompt, repaired_update};
pub use scripts::template_code;
pub use settle::{EarlierHalf, MessageKind, Settlement, open_session, settle};
