//! A conversation as plain data: its tree, and where a client's history lies in it.
//!
//! [`SentHistory`] reads a request's messages. An [`Anchor`] ties the newest of its replies to a node, and a [`Graft`]
//! plans the nodes that make the tree agree with the rest. Nothing here loads or stores anything.

pub mod additions;
mod align;
mod anchor;
mod command;
pub mod decoration;
pub mod fingerprint;
mod graft;
mod map;
mod notice;
mod parting;
pub mod parts;
mod record;
mod rewritten;
mod round;
pub mod saved;
mod sent;
pub mod site;
mod speakers;
mod states;
mod story;
#[cfg(test)]
mod tests;
mod tree;
pub mod updates;

pub use align::{held_replies, is_version_of};
pub use anchor::{Anchor, MatchScore, is_distinctive, is_edit_of, judge, set_greeting_apart};
pub use command::{Command, CommandSyntax, LocalCommand, ModelCommand, StoryCommand, TOPICS, all_commands};
pub use graft::{Graft, GraftStep};
pub use map::{SideBranch, Stretch, side_branches, story_map};
pub use notice::{Notice, setting_name};
pub use parting::abandoned_replies;
pub use record::{Lookup, ScopeHash, SessionRecord};
pub use rewritten::RewrittenReply;
pub use round::{instruction_of, last_exchanges, last_round};
pub use sent::{CommandPlace, SentCommand, SentHistory, SentMessage, unfold};
pub use speakers::{choose_speakers, members_named};
pub use states::RecentStates;
pub use story::{PathNode, history_of, missed_steps, standing_steps, standing_upwards, story_of};
pub use tree::Tree;
