//! One node of a Session's tree, with what it changed.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::inspection::{InspectedProblem, describe_problems};
use super::{OwnSession, SessionPath};
use crate::chat::{AmendedBy, Amendment, Change, NodeId, NodeOrigin, SharedText, StateRef};
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, Missing, OpenSession, Result, SessionError};
use crate::session::PathNode;
use crate::words::Language;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct NodePath {
    #[param(value_type = u32)]
    node: String,
}

/// A node as it is stored.
#[derive(Serialize, ToSchema)]
pub(super) struct SessionNode {
    id: NodeId,
    /// The root has none.
    #[schema(required)]
    parent: Option<NodeId>,
    role: Role,
    origin: MessageOrigin,
    #[schema(required)]
    speaker: Option<Arc<str>>,
    #[schema(value_type = String)]
    text: SharedText,
    hidden: bool,
    unseen: bool,
    made_ms: i64,
    changes: Vec<VariableChange>,
    amendments: Vec<NodeAmendment>,
    problems: Vec<InspectedProblem>,
    /// The number of the turn that wrote it.
    #[schema(required)]
    turn: Option<usize>,
}

/// How a message came to be.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum MessageOrigin {
    Client,
    Greeting(usize),
    Model,
    Unfinished,
    Edited,
    Imported,
    Retraction,
}

/// A change to one variable.
#[derive(Serialize, ToSchema)]
struct VariableChange {
    /// From the name of its scope on.
    path: Vec<String>,
    /// Unset if it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    /// Whether it was put into a list, before the item that had this place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    inserted: bool,
}

/// The changes that were made at once between turns.
#[derive(Serialize, ToSchema)]
struct NodeAmendment {
    #[schema(value_type = String)]
    by: AmendedBy,
    changes: Vec<VariableChange>,
}

/// Gives one node of a Session, with what it changed.
#[utoipa::path(
    get,
    path = "/sessions/{id}/nodes/{node}",
    tag = "sessions",
    params(SessionPath, NodePath),
    responses((status = OK, body = SessionNode)),
)]
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(engine): Part<Engine>,
    Path(NodePath { node }): Path<NodePath>,
    language: Language,
) -> ApiResult<Json<SessionNode>> {
    let missing = || SessionError::NotFound(Missing::Message);
    let id = NodeId(node.parse().map_err(|_| missing())?);
    let step = session.nodes(|tree| Vec::from_iter(tree.outline(id))).await?.pop().ok_or_else(missing)?;
    let changes = session.changes(&[StateRef::unamended(id)]).await?.pop().unwrap_or_default();
    let find_turn = || session.tree(|tree| tree.turns().position(|reply| reply.id == step.outline.original()));
    let turn = engine.compute(find_turn).await.map(|index| index + 1);
    Ok(Json(SessionNode::of(&session, &step, changes, turn, language).await?))
}

impl SessionNode {
    /// Describes a node that made these changes, with its amendments.
    pub(super) async fn of(
        session: &OpenSession,
        PathNode { outline, node }: &PathNode,
        changes: Vec<Change>,
        turn: Option<usize>,
        language: Language,
    ) -> Result<Self> {
        let amendments = session.amendments(session.tree(|tree| tree.latest(outline.id))).await?;
        let describe = |Amendment { by, changes, .. }| NodeAmendment { by, changes: visible(changes) };
        Ok(Self {
            id: outline.id,
            parent: Some(outline.parent).filter(|_| outline.id != NodeId::ROOT),
            role: outline.role,
            origin: outline.origin.into(),
            speaker: node.speaker.clone(),
            text: node.message.text.clone(),
            hidden: node.hidden,
            unseen: outline.unseen,
            made_ms: outline.made_ms,
            changes: visible(changes),
            amendments: amendments.into_iter().map(describe).collect(),
            problems: describe_problems(&node.problems, language),
            turn,
        })
    }
}

impl From<NodeOrigin> for MessageOrigin {
    fn from(origin: NodeOrigin) -> Self {
        match origin {
            NodeOrigin::Client => Self::Client,
            NodeOrigin::Greeting(index) => Self::Greeting(index),
            NodeOrigin::Model => Self::Model,
            NodeOrigin::Unfinished => Self::Unfinished,
            NodeOrigin::Edited => Self::Edited,
            NodeOrigin::Imported => Self::Imported,
            NodeOrigin::Retraction | NodeOrigin::Rewind(_) => Self::Retraction,
        }
    }
}

/// Returns the changes to variables, without the engine's own bookkeeping.
fn visible(changes: Vec<Change>) -> Vec<VariableChange> {
    let describe = |change: Change| {
        let (_, path) = change.path().split_first().filter(|(first, _)| *first == "variables")?;
        if path.get(1).is_some_and(|name| name == "delta_data" || name.starts_with('$')) {
            return None;
        }
        let path = path.to_vec();
        Some(match change {
            Change::Set(_, value) => VariableChange { path, value: Some(value), inserted: false },
            Change::Insert(_, value, ()) => VariableChange { path, value: Some(value), inserted: true },
            Change::Remove(_) => VariableChange { path, value: None, inserted: false },
        })
    };
    changes.into_iter().filter_map(describe).collect()
}
