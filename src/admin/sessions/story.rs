//! One branch of a Session, to be read.

use std::sync::Arc;

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::{BranchAt, NodeQuery, SessionPath};
use crate::admin::List;
use crate::chat::NodeId;
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Branch, Engine};
use crate::reply::client_copy;
use crate::session::PathNode;
use crate::text::Expander;

/// A message as a chat client shows it.
#[derive(Serialize, ToSchema)]
pub(super) struct ShownMessage {
    node: NodeId,
    role: Role,
    /// The name that it was written under.
    #[schema(required)]
    speaker: Option<Arc<str>>,
    pub text: String,
    hidden: bool,
}

/// Gives one branch as a chat client shows it: as rewritten, and less the messages that were taken back.
#[utoipa::path(
    get,
    path = "/sessions/{id}/story",
    tag = "sessions",
    params(SessionPath, NodeQuery),
    responses((status = OK, body = inline(List<ShownMessage>))),
)]
pub(super) async fn get(BranchAt(branch): BranchAt, Part(engine): Part<Engine>) -> ApiResult<Json<List<ShownMessage>>> {
    let tell =
        |expander: &mut Expander| Json(branch.story().iter().map(|step| show(&branch, step, expander)).collect());
    Ok(engine.compute(|| branch.with_expander(&branch.state, tell)).await)
}

/// Returns one message of a branch's story as it is shown.
pub(super) fn show(branch: &Branch, PathNode { outline, node }: &PathNode, expander: &mut Expander) -> ShownMessage {
    let game = branch.cast.game();
    let text = match outline.role {
        Role::Assistant => client_copy(&node.message.text, branch.cast.held_tags(&branch.state), &game.rules, expander),
        _ => node.message.text.to_string(),
    };
    ShownMessage {
        node: outline.id,
        role: outline.role,
        speaker: branch.author_of(node).cloned(),
        text: text.trim().into(),
        hidden: node.hidden,
    }
}
