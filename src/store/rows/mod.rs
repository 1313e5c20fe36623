//! The JSON inside rows.
//!
//! These types are the data format, and no other folder sees them. A name here never changes, and a new field has a
//! default, so the types of `chat` and `session` are free to change.

mod message;
mod node;
mod outline;
mod session;
mod turn;

pub use message::ExtrasRow;
pub use node::DetailsRow;
pub use outline::{OriginRow, OutlineRow};
pub use session::{AmendmentRow, RevisionRow, SessionRow};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
