//! A window of one branch's story, with what a reader needs to move among branches.

use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::nodes::MessageOrigin;
use super::story::{ShownMessage, show};
use super::{OwnSession, SessionPath, checked_search};
use crate::admin::{List, Page, Query};
use crate::chat::{NodeId, Outline};
use crate::http::{ApiError, ApiResult, Part};
use crate::live::{Branch, Engine};
use crate::session::{PathNode, Tree};
use crate::text::Expander;
use crate::words::phrase;

/// Which branch to read, and which of its messages.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct WindowQuery {
    /// The branch ends here. Unset is the newest node.
    node: Option<NodeId>,
    /// In place of `node`: the branch leads through here, to the newest node if it can.
    through: Option<NodeId>,
    /// Words that a message must all have, in any case.
    q: Option<String>,
}

/// Some consecutive messages of those that were asked for.
#[derive(Serialize, ToSchema)]
pub(super) struct StoryWindow {
    /// The last node of the branch.
    end: NodeId,
    /// Whether that is the newest node.
    is_current: bool,
    /// How many messages come before the first of these.
    offset: usize,
    /// How many there are in all that match.
    total: usize,
    #[serde(flatten)]
    #[schema(inline)]
    messages: List<WindowMessage>,
}

/// A message, with where it came from.
#[derive(Serialize, ToSchema)]
struct WindowMessage {
    #[serde(flatten)]
    shown: ShownMessage,
    origin: MessageOrigin,
    /// Whether it was played on the stage.
    unseen: bool,
    has_problems: bool,
    #[schema(required)]
    cost: Option<f64>,
    /// Null if nothing was written in its place.
    #[schema(required)]
    version: Option<MessageVersion>,
}

/// A message's place among those that were written after the same one.
#[derive(Serialize, ToSchema)]
struct MessageVersion {
    /// Counted from 1.
    number: usize,
    count: usize,
    first: NodeId,
    /// After the last comes the first.
    next: NodeId,
}

/// Gives some messages of one branch. With no `offset` they are those around `through`, or else the last.
#[utoipa::path(
    get,
    path = "/sessions/{id}/messages",
    tag = "sessions",
    params(SessionPath, WindowQuery, Page),
    responses((status = OK, body = StoryWindow)),
)]
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(engine): Part<Engine>,
    Query(page): Query<Page>,
    Query(WindowQuery { node, through, q }): Query<WindowQuery>,
) -> ApiResult<Json<StoryWindow>> {
    let search = checked_search(q.as_deref())?.unwrap_or_default().to_lowercase();
    let end = match (node, through) {
        (Some(_), Some(_)) => return Err(ApiError::bad_request(phrase!("sessions-two-branches"))),
        (None, Some(through)) => session.tree(|tree| end_below(tree, through)),
        (node, None) => node.unwrap_or(session.head()),
    };
    let branch = Branch::at(&session, end).await?;
    let limit = page.bounds().1 as usize;
    let read = |expander: &mut Expander| {
        let mut story = branch.story();
        if !search.is_empty() {
            story.retain(|step| has_every_word(&show(&branch, step, expander).text, &search));
        }
        let last_offset = story.len().saturating_sub(limit);
        let middle = story.iter().position(|step| Some(step.outline.id) == through);
        let usual_offset = middle.map_or(last_offset, |middle| middle.saturating_sub(limit / 2).min(last_offset));
        let offset = page.offset.map_or(usual_offset, |offset| offset as usize);
        let messages = story.iter().skip(offset).take(limit).map(|step| describe(&branch, step, expander)).collect();
        StoryWindow { end, is_current: end == session.head(), offset, total: story.len(), messages }
    };
    Ok(Json(engine.compute(|| branch.with_expander(&branch.state, read)).await))
}

/// Returns where the story through a node ends: at the head if it leads there, or else at its newest.
fn end_below(tree: &Tree, node: NodeId) -> NodeId {
    if node == NodeId::ROOT || tree.upwards(tree.head).any(|above| above.id == node) {
        return tree.head;
    }
    let newest_child = |id: &NodeId| tree.children(*id).next_back().map(|child| child.id);
    std::iter::successors(Some(node), newest_child).last().unwrap_or(node)
}

/// Returns whether a text holds each word of a search, which is in lower case.
fn has_every_word(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.split_whitespace().all(|word| text.contains(word))
}

/// Returns one message of a window.
fn describe(branch: &Branch, step: &PathNode, expander: &mut Expander) -> WindowMessage {
    WindowMessage {
        shown: show(branch, step, expander),
        origin: step.outline.origin.into(),
        unseen: step.outline.unseen,
        has_problems: !step.node.problems.is_empty(),
        cost: step.node.turn.as_ref().and_then(|turn| turn.cost).map(|cost| cost.paid),
        version: branch.session.tree(|tree| version_of(tree, &step.outline)),
    }
}

/// Returns a message's place among its siblings, if it has any.
fn version_of(tree: &Tree, message: &Outline) -> Option<MessageVersion> {
    let siblings = tree.children(message.parent).filter(|sibling| sibling.origin.takes_back().is_none());
    let versions: Vec<_> = siblings.map(|sibling| sibling.id).collect();
    let number = versions.iter().position(|id| *id == message.id)? + 1;
    let count = versions.len();
    (count > 1).then(|| MessageVersion { number, count, first: versions[0], next: versions[number % count] })
}
