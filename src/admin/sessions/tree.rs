//! A Session's whole tree, laid open.

use std::collections::HashMap;

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;

use super::OwnSession;
use super::nodes::NodeBody;
use super::summary::Summary;
use super::turns::TurnFigures;
use crate::chat::StateRef;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, StageLinks};
use crate::store::Store;

/// All of a Session.
#[derive(Serialize)]
struct TreeBody {
    #[serde(flatten)]
    summary: Summary,
    nodes: Vec<NodeBody>,
    turns: Vec<TurnFigures>,
}

/// Returns every node and every turn of a Session.
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(store): Part<Store>,
    Part(links): Part<StageLinks>,
    Part(engine): Part<Engine>,
) -> ApiResult {
    let summary = Summary::of(&session, &store, &links).await?;
    let steps = session.nodes(|tree| tree.outlines().collect()).await?;
    let made: Vec<_> = steps.iter().map(|step| StateRef::unamended(step.outline.id)).collect();
    let replies = steps.iter().filter(|step| step.outline.is_turn && step.outline.original() == step.outline.id);
    let numbers: HashMap<_, _> = replies.clone().map(|step| step.outline.id).zip(1..).collect();

    let mut nodes = Vec::with_capacity(steps.len());
    for (step, changes) in steps.iter().zip(session.changes(&made).await?) {
        nodes.push(NodeBody::of(&session, step, changes, numbers.get(&step.outline.original()).copied()).await?);
    }
    let turns = replies.zip(1..).filter_map(|(step, number)| TurnFigures::of(number, &step.node)).collect();
    Ok(engine.compute(|| Json(TreeBody { summary, nodes, turns }).into_response()).await)
}
