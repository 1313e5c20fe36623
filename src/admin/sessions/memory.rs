//! Reading and correcting a Session's pins and chapters.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{BranchAt, NodeQuery, OwnSession, SessionPath, VersionQuery};
use crate::admin::Query;
use crate::chat::{Chapter, Spending};
use crate::http::{ApiResult, Part, read_json};
use crate::live::{Branch, Engine, Sessions};
use crate::memory::{MemoryEdit, MemoryReport};
use crate::store::Store;
use crate::words::Language;

/// What a branch remembers.
#[derive(Serialize, ToSchema)]
pub(super) struct SessionMemory {
    /// How many messages the model no longer reads.
    cut: usize,
    /// Whether recall is on.
    recall: bool,
    /// Whether chapters are written.
    chronicle: bool,
    pins: Vec<Arc<str>>,
    /// The one that an imported chat brought.
    #[schema(required)]
    summary: Option<Arc<str>>,
    chapters: Vec<MemoryChapter>,
    /// Written, and in no prompt yet.
    waiting: Vec<MemoryChapter>,
    /// The player's texts for chapters whose messages have changed since. They are in no prompt.
    outdated_corrections: Vec<MemoryChapter>,
    /// How many passages and lore entries are known to lack an embedding.
    unembedded: usize,
    failures: MemoryFailures,
    cost: MemoryCost,
}

/// A summary of some messages in a row.
#[derive(Serialize, Deserialize, ToSchema)]
struct MemoryChapter {
    /// The first message that it covers, counted from 0.
    start: usize,
    /// The first message after it.
    end: usize,
    text: Arc<str>,
}

/// Why the last call of each kind failed, if it did.
#[derive(Serialize, ToSchema)]
struct MemoryFailures {
    #[schema(required)]
    chronicle: Option<String>,
    #[schema(required)]
    embeddings: Option<String>,
}

/// What the calls in the background have used.
#[derive(Serialize, ToSchema)]
struct MemoryCost {
    calls: u64,
    tokens: u64,
    #[schema(required)]
    paid: Option<f64>,
}

/// What to change in a story's memory. What is left out stays.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemoryRequest {
    /// The whole new list.
    pins: Option<Vec<Arc<str>>>,
    /// An empty one removes it.
    summary: Option<String>,
    /// Each corrects the chapter that covers the same messages. An empty list clears them all.
    chapters: Option<Vec<MemoryChapter>>,
}

/// Gives a branch's pins and chapters.
#[utoipa::path(
    get,
    path = "/sessions/{id}/memory",
    tag = "sessions",
    params(SessionPath, NodeQuery),
    responses((status = OK, body = SessionMemory)),
)]
pub(super) async fn get(
    BranchAt(branch): BranchAt,
    Part(store): Part<Store>,
    language: Language,
) -> ApiResult<Json<SessionMemory>> {
    describe(&branch, &store, language).await
}

/// Changes the pins, the summary and the chapters that the body names.
#[utoipa::path(
    patch,
    path = "/sessions/{id}/memory",
    tag = "sessions",
    params(SessionPath, NodeQuery, VersionQuery),
    request_body = MemoryRequest,
    responses((status = OK, body = SessionMemory)),
)]
pub(super) async fn patch(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Query(at): Query<NodeQuery>,
    Query(seen): Query<VersionQuery>,
    language: Language,
    body: Body,
) -> ApiResult<Json<SessionMemory>> {
    let edit = MemoryEdit::from(read_json::<MemoryRequest>(body).await?);
    let mut editor = sessions.edit(session.id, at.node).await?;
    seen.check(&editor.branch.session)?;
    edit.apply_to(&mut editor.branch, &sessions.store).await?;
    editor.branch.catch_up(&engine).await?;
    describe(&editor.commit().await?, &sessions.store, language).await
}

async fn describe(branch: &Branch, store: &Store, language: Language) -> ApiResult<Json<SessionMemory>> {
    let report = MemoryReport::of(branch, store).await?;
    let mut spent = Spending::default();
    for (purpose, spending) in store.session_calls(branch.session.id).await? {
        if purpose.is_chore() {
            spent += spending;
        }
    }
    let failures = MemoryFailures {
        chronicle: report.chronicle_failure.map(|failure| language.say(&failure)),
        embeddings: report.embedding_failure.map(|failure| language.say(&failure)),
    };
    Ok(Json(SessionMemory {
        cut: report.cut,
        recall: report.has_recall,
        chronicle: report.has_chronicle,
        pins: report.pins,
        summary: report.summary,
        chapters: report.chapters.into_iter().map(Into::into).collect(),
        waiting: report.waiting.into_iter().map(Into::into).collect(),
        outdated_corrections: report.outdated_corrections.into_iter().map(Into::into).collect(),
        unembedded: report.unembedded,
        failures,
        cost: MemoryCost { calls: spent.calls, tokens: spent.tokens(), paid: spent.cost.map(|cost| cost.paid) },
    }))
}

impl From<Chapter> for MemoryChapter {
    fn from(Chapter { start, end, text, .. }: Chapter) -> Self {
        Self { start, end, text }
    }
}

impl From<MemoryRequest> for MemoryEdit {
    fn from(MemoryRequest { pins, summary, chapters }: MemoryRequest) -> Self {
        let chapter = |MemoryChapter { start, end, text }| Chapter { start, end, text, key: None };
        Self { pins, summary, chapters: chapters.map(|chapters| chapters.into_iter().map(chapter).collect()) }
    }
}
