//! Reading and correcting a Session's pins and chapters.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use serde_json::{Value, json};

use super::{NodeQuery, branch};
use crate::admin::Query;
use crate::http::{ApiResult, Part, read_json};
use crate::live::{Branch, Sessions};
use crate::memory::{MemoryEdit, MemoryReport};
use crate::store::{CallTotals, Store};

/// Returns the memory at a node, with its amendments.
pub(super) async fn get(
    Part(sessions): Part<Sessions>,
    Part(store): Part<Store>,
    Path(id): Path<String>,
    Query(at): Query<NodeQuery>,
) -> ApiResult<Json<Value>> {
    describe(&branch(&sessions, &id, at).await?, &store).await
}

/// Changes the pins, the summary and the chapters that the body names.
pub(super) async fn patch(
    Part(sessions): Part<Sessions>,
    Part(store): Part<Store>,
    Path(id): Path<String>,
    Query(at): Query<NodeQuery>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let edit: MemoryEdit = read_json(body).await?;
    let editor = sessions.edit(sessions.by_id(&id).await?.id, at.node).await?;
    let state = edit.applied_to(&editor.branch)?;
    describe(&editor.store("admin", state).await?, &store).await
}

async fn describe(branch: &Branch, store: &Store) -> ApiResult<Json<Value>> {
    let report = MemoryReport::of(branch, store).await?;
    let CallTotals { calls, tokens, paid } = store.memory_costs(branch.session.id).await?.total();
    Ok(Json(json!({
        "cut": report.cut,
        "recall": report.has_recall,
        "chronicle": report.has_chronicle,
        "pins": report.pins,
        "summary": report.summary,
        "chapters": report.chapters,
        "waiting": report.waiting,
        "unembedded": report.unembedded,
        "failures": { "chronicle": report.chronicle_failure, "embeddings": report.embedding_failure },
        "cost": { "calls": calls, "tokens": tokens, "paid": paid },
    })))
}
