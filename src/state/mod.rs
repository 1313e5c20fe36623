//! How messages change variables: macros, MVU commands, the card's scripts and the tracker.

mod bridge;
mod by_hand;
mod describe;
mod evaluate;
mod game;
mod initial;
mod listeners;
mod lookup;
mod mvu;
mod pass;
mod reload;
mod scripts;
mod settle;
mod tracker;
mod warm_up;

pub use by_hand::{ManualEditError, conform_by_hand, set_by_hand};
pub use describe::{CardMessage, NamedBook, OwnedRule, OwnedScript, describe_books, describe_rules, describe_scripts};
pub use evaluate::evaluate_template;
pub use game::Game;
pub use initial::{has_initial_data, is_clash};
pub use listeners::ScriptInjection;
pub use lookup::{find_variable, number_at};
pub use mvu::{Refusal, UpdateReport, apply_text, is_pair};
pub use pass::{Pass, RenderedPiece};
pub use reload::{RefillReport, refill_state};
pub use scripts::template_code;
pub use settle::{EarlierHalf, MessageKind, Settlement, TrackedReply, apply_first_reading, open_session, settle};
pub use tracker::{
    FieldKind, Sheet, SheetField, TrackedChanges, TrackerAnswer, TrackerQuestion, TrackerTask, Tracking,
    check_tracking, fit_to_tracker,
};
