//! Reading and correcting a Session's pins and chapters.

use axum::Json;
use axum::body::Body;
use serde_json::{Value, json};

use super::{BranchAt, NodeQuery, OwnSession};
use crate::admin::Query;
use crate::chat::{Chapter, Spending};
use crate::http::{ApiResult, Part, read_json};
use crate::live::{Branch, Engine, Sessions};
use crate::memory::{MemoryEdit, MemoryReport};
use crate::store::Store;

/// Returns the memory at a node, with its amendments.
pub(super) async fn get(BranchAt(branch): BranchAt, Part(store): Part<Store>) -> ApiResult<Json<Value>> {
    describe(&branch, &store).await
}

/// Changes the pins, the summary and the chapters that the body names.
pub(super) async fn patch(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Part(store): Part<Store>,
    Part(engine): Part<Engine>,
    Query(at): Query<NodeQuery>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let edit: MemoryEdit = read_json(body).await?;
    let mut editor = sessions.edit(session.id, at.node).await?;
    edit.apply_to(&mut editor.branch, &store).await?;
    editor.branch.catch_up(&engine).await?;
    describe(&editor.commit().await?, &store).await
}

async fn describe(branch: &Branch, store: &Store) -> ApiResult<Json<Value>> {
    let report = MemoryReport::of(branch, store).await?;
    let mut spent = Spending::default();
    for (purpose, spending) in store.session_calls(branch.session.id).await? {
        if purpose.is_chore() {
            spent += spending;
        }
    }
    Ok(Json(json!({
        "cut": report.cut,
        "recall": report.has_recall,
        "chronicle": report.has_chronicle,
        "pins": report.pins,
        "summary": report.summary,
        "chapters": describe_chapters(&report.chapters),
        "waiting": describe_chapters(&report.waiting),
        "unembedded": report.unembedded,
        "failures": { "chronicle": report.chronicle_failure.map(|cause| cause.to_string()), "embeddings": report.embedding_failure.map(|cause| cause.to_string()) },
        "cost": { "calls": spent.calls, "tokens": spent.tokens(), "paid": spent.cost.map(|cost| cost.paid) },
    })))
}

fn describe_chapters(chapters: &[Chapter]) -> Value {
    chapters
        .iter()
        .map(|Chapter { start, end, text, .. }| json!({ "start": start, "end": end, "text": text }))
        .collect()
}
