//! What a conversation is made of, as types.

mod change;
mod ids;
mod message;
mod moment;
mod node;
mod path;
mod problem;
mod prompt;
mod state;
mod turn;
mod variables;

pub use change::{Change, apply_changes, diff};
pub use ids::{ContentHash, Fingerprint, NodeId, PieceId, SessionId};
pub use message::{Extras, Message};
pub use moment::{Dice, Moment};
pub use node::{Amendment, Node, Origin, StateRef, WrittenLore};
pub use path::VariablePath;
pub use problem::{Category, Problem};
pub use prompt::{Part, Prompt, PromptMessage, Zone};
pub use state::{ClientText, Memory, State, Timer};
pub use turn::{Generation, Reuse, Target, TurnRecord, Usage};
pub use variables::{MAX_DEPTH, STAT_DATA, Scope, Variables, depth, number};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
