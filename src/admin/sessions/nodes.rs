//! One node of a Session's tree, with what it changed.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use serde::Serialize;
use serde_json::Value;

use super::OwnSession;
use crate::chat::{Amendment, Change, NodeId, NodeOrigin, PieceError, SharedText, StateRef};
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, Missing, OpenSession, Result, SessionError};
use crate::session::PathNode;

/// A node as it is stored.
#[derive(Serialize)]
pub(super) struct NodeBody {
    id: NodeId,
    /// The root has none.
    parent: Option<NodeId>,
    role: Role,
    origin: OriginBody,
    speaker: Option<Arc<str>>,
    text: SharedText,
    hidden: bool,
    unseen: bool,
    made_ms: i64,
    changes: Vec<ChangeBody>,
    amendments: Vec<AmendmentBody>,
    problems: Vec<PieceError>,
    /// The number of the turn that wrote it.
    turn: Option<usize>,
}

/// How a message came to be.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OriginBody {
    Client,
    Greeting(usize),
    Model,
    Unfinished,
    Edited,
    Retraction,
}

/// A change to one variable.
#[derive(Serialize)]
struct ChangeBody {
    /// From the name of its scope on.
    path: Vec<String>,
    /// Unset if it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inserted: bool,
}

/// The changes that were made at once between turns.
#[derive(Serialize)]
struct AmendmentBody {
    by: String,
    changes: Vec<ChangeBody>,
}

/// Returns the node that the path names.
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(engine): Part<Engine>,
    Path((_, id)): Path<(String, String)>,
) -> ApiResult<Json<NodeBody>> {
    let missing = || SessionError::NotFound(Missing::Message);
    let id = NodeId(id.parse().map_err(|_| missing())?);
    let step = session.nodes(|tree| Vec::from_iter(tree.outline(id))).await?.pop().ok_or_else(missing)?;
    let changes = session.changes(&[StateRef::unamended(id)]).await?.pop().unwrap_or_default();
    let find_turn = || session.tree(|tree| tree.turns().position(|reply| reply.id == step.outline.original()));
    let turn = engine.compute(find_turn).await.map(|index| index + 1);
    Ok(Json(NodeBody::of(&session, &step, changes, turn).await?))
}

impl NodeBody {
    /// Describes a node that made these changes, with its amendments.
    pub(super) async fn of(
        session: &OpenSession,
        PathNode { outline, node }: &PathNode,
        changes: Vec<Change>,
        turn: Option<usize>,
    ) -> Result<Self> {
        let amendments = session.amendments(session.tree(|tree| tree.latest(outline.id))).await?;
        let describe = |Amendment { by, changes, .. }| AmendmentBody { by, changes: visible(changes) };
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
            problems: node.problems.clone(),
            turn,
        })
    }
}

impl From<NodeOrigin> for OriginBody {
    fn from(origin: NodeOrigin) -> Self {
        match origin {
            NodeOrigin::Client => Self::Client,
            NodeOrigin::Greeting(index) => Self::Greeting(index),
            NodeOrigin::Model => Self::Model,
            NodeOrigin::Unfinished => Self::Unfinished,
            NodeOrigin::Edited => Self::Edited,
            NodeOrigin::Retraction => Self::Retraction,
        }
    }
}

/// Returns the changes to variables, without the engine's own bookkeeping.
fn visible(changes: Vec<Change>) -> Vec<ChangeBody> {
    let describe = |change: Change| {
        let (_, path) = change.path().split_first().filter(|(first, _)| *first == "variables")?;
        if path.get(1).is_some_and(|name| name == "delta_data" || name.starts_with('$')) {
            return None;
        }
        let path = path.to_vec();
        Some(match change {
            Change::Set(_, value) => ChangeBody { path, value: Some(value), inserted: false },
            Change::Insert(_, value, ()) => ChangeBody { path, value: Some(value), inserted: true },
            Change::Remove(_) => ChangeBody { path, value: None, inserted: false },
        })
    };
    changes.into_iter().filter_map(describe).collect()
}
