//! What a conversation is made of, in no provider's format.

mod caching;
mod change;
mod client_text;
mod comparison;
mod ids;
mod json;
mod memory;
mod message;
mod moment;
mod node;
mod path;
mod piece_error;
mod prompt;
mod provider_data;
mod replay;
mod reply;
mod request;
mod revert;
mod roll;
mod settings;
mod shared_text;
mod spending;
mod state;
pub mod surrogates;
mod tracking;
mod turn;
mod variables;

pub use caching::{CacheLifetime, CacheStatus, CacheTerms};
pub use change::{Change, apply_changes, diff, leaf_diff};
pub use client_text::{ClientPrompt, ClientText, LineRun};
pub use comparison::{checksum, compare};
pub use ids::{ContentHash, Fingerprint, NodeId, PieceId, PlayerId, SessionId, StateRef};
pub use json::{count_values, depth, has_more_values_than, raw_json, size as json_size, without_nulls};
pub use memory::{Chapter, CorrectedSpan, Quote, Recollection, SpanKey};
pub use message::{Attachment, Extras, Message, ToolCall};
pub use moment::{Dice, Moment};
pub use node::{AmendedBy, Amendment, Lineage, Node, NodeOrigin, Outline, WrittenLore};
pub use path::VariablePath;
pub use piece_error::{Category, PieceError};
pub use prompt::{Part, Prompt, PromptMessage, Zone};
pub use provider_data::ProviderData;
pub use reply::{CallFragment, Delta, Ending, ReplyEvent, StopReason};
pub use request::{ChatRequest, LimitField, Options};
pub use roll::Roll;
pub use settings::{CastChoices, Revision, Save, Setting, StoryCasts, StorySettings};
pub use shared_text::{SharedText, estimate_tokens};
pub use spending::{CallPurpose, Cost, Spending, Usage};
pub use state::{AwakeLore, GameState, LayoutState, State, Timer, Timers, Untold};
pub use tracking::{TrackerRecord, TrackerState};
pub use turn::{Correction, Generation, Instruction, Reuse, Target, TurnRecord};
pub use variables::{MAX_DEPTH, STAT_DATA, Scope, Variables, number};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
