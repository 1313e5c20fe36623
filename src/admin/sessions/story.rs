//! One branch of a Session, to be read.

use std::sync::Arc;

use axum::Json;
use serde::Serialize;
use serde_json::{Value, json};

use super::BranchAt;
use crate::admin::list;
use crate::chat::NodeId;
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Branch, Engine};
use crate::reply::client_copy;
use crate::session::PathNode;
use crate::text::Expander;

/// A message as a chat client shows it.
#[derive(Serialize)]
pub(super) struct ShownMessage {
    node: NodeId,
    role: Role,
    speaker: Option<Arc<str>>,
    pub text: String,
    hidden: bool,
}

/// Returns the messages down to a node as a chat client shows them: as rewritten, and less those that were taken back.
pub(super) async fn get(BranchAt(branch): BranchAt, Part(engine): Part<Engine>) -> ApiResult<Json<Value>> {
    let tell = |expander: &mut Expander| list(branch.story().iter().map(|step| json!(show(&branch, step, expander))));
    Ok(engine.compute(|| branch.with_expander(&branch.state, tell)).await)
}

/// Returns one message of a branch's story as it is shown.
pub(super) fn show(branch: &Branch, PathNode { outline, node }: &PathNode, expander: &mut Expander) -> ShownMessage {
    let game = branch.cast.game();
    let usual_speaker = match outline.role {
        Role::User => Some(&game.vocabulary.user),
        Role::Assistant => Some(&game.vocabulary.character),
        Role::System | Role::Tool => None,
    };
    let text = match outline.role {
        Role::Assistant => client_copy(&node.message.text, branch.cast.held_tags(&branch.state), &game.rules, expander),
        _ => node.message.text.to_string(),
    };
    ShownMessage {
        node: outline.id,
        role: outline.role,
        speaker: node.speaker.as_ref().or(usual_speaker).cloned(),
        text: text.trim().into(),
        hidden: node.hidden,
    }
}
