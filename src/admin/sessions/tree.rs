//! A Session's whole tree, laid open.

use std::collections::HashMap;

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::nodes::SessionNode;
use super::summary::SessionSummary;
use super::turns::TurnFigures;
use super::{OwnSession, SessionPath};
use crate::chat::StateRef;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, StageLinks};
use crate::store::Store;
use crate::words::Language;

/// All of a Session.
#[derive(Serialize, ToSchema)]
struct SessionTree {
    #[serde(flatten)]
    summary: SessionSummary,
    nodes: Vec<SessionNode>,
    turns: Vec<TurnFigures>,
}

/// Gives every node and turn of a Session. For a long story, use the routes that give parts.
#[utoipa::path(
    get,
    path = "/sessions/{id}",
    tag = "sessions",
    params(SessionPath),
    responses((status = OK, body = SessionTree)),
)]
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(store): Part<Store>,
    links: StageLinks,
    Part(engine): Part<Engine>,
    language: Language,
) -> ApiResult {
    let summary = SessionSummary::of(&session, &store, &links).await?;
    let steps = session.nodes(|tree| tree.outlines().collect()).await?;
    let made: Vec<_> = steps.iter().map(|step| StateRef::unamended(step.outline.id)).collect();
    let replies = steps.iter().filter(|step| step.outline.is_turn && step.outline.original() == step.outline.id);
    let numbers: HashMap<_, _> = replies.clone().map(|step| step.outline.id).zip(1..).collect();

    let mut nodes = Vec::with_capacity(steps.len());
    for (step, changes) in steps.iter().zip(session.changes(&made).await?) {
        nodes.push(
            SessionNode::of(&session, step, changes, numbers.get(&step.outline.original()).copied(), language).await?,
        );
    }
    let turns = replies.zip(1..).filter_map(|(step, number)| TurnFigures::of(number, &step.node, language)).collect();
    Ok(engine.compute(|| Json(SessionTree { summary, nodes, turns }).into_response()).await)
}
