//! The inspector: a Session's calls to models, and one of them with its prompt built again.

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::inspection::{
    InspectedEntry, InspectedMessage, InspectedProblem, InspectedRecall, describe_lore, describe_problems,
    describe_prompt, describe_recall,
};
use super::{OwnSession, SessionPath};
use crate::admin::{List, Page, Query};
use crate::chat::{Node, NodeId, PieceId, TrackerRecord, TurnRecord, Usage, checksum};
use crate::content::Layout;
use crate::http::{ApiError, ApiResult, Part};
use crate::live::Engine;
use crate::turn::replay;
use crate::words::{Language, phrase};

/// How much of a reply a list of turns shows.
const PREVIEW_CHARS: usize = 60;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct TurnPath {
    /// Counted from 1.
    #[param(value_type = usize)]
    number: String,
}

/// What to build a turn's prompt with, where that is not what it was sent with.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LayoutQuery {
    /// Builds the prompt that way, from the same state, clock and chance.
    #[param(inline)]
    layout: Option<Layout>,
}

/// What a turn's record says by itself.
#[derive(Serialize, ToSchema)]
pub(super) struct TurnFigures {
    number: usize,
    /// Its reply.
    node: NodeId,
    upstream: String,
    model: String,
    usage: TurnUsage,
    /// Those of the prompt that were not cached.
    #[schema(required)]
    fresh_tokens: Option<u64>,
    /// By the upstream's `prices`.
    #[schema(required)]
    cost: Option<f64>,
    /// What the cache saved.
    #[schema(required)]
    saved: Option<f64>,
    /// The fields that were changed for the provider, and why.
    adjustments: Vec<String>,
    prompt_bytes: usize,
    /// The share of the request that repeats the one before.
    repeated_share: f64,
    /// The first piece that differs. Null if the request only extends the last.
    #[schema(required)]
    broken_by: Option<PieceId>,
}

/// A call's tokens, as far as its provider reported them.
#[derive(Serialize, ToSchema)]
struct TurnUsage {
    #[schema(required)]
    prompt_tokens: Option<u64>,
    #[schema(required)]
    cached_tokens: Option<u64>,
    #[schema(required)]
    cache_write_tokens: Option<u64>,
    #[schema(required)]
    completion_tokens: Option<u64>,
}

/// One turn of a list.
#[derive(Serialize, ToSchema)]
pub(super) struct ListedTurn {
    #[serde(flatten)]
    figures: TurnFigures,
    /// How its reply begins.
    preview: String,
}

/// A turn, with its prompt built again from its record.
#[derive(Serialize, ToSchema)]
pub(super) struct InspectedTurn {
    #[serde(flatten)]
    figures: TurnFigures,
    /// Whether this prompt has the hash of the one sent. A turn from before an upgrade may say `false`.
    exact: bool,
    prompt: Vec<InspectedMessage>,
    lore: Vec<InspectedEntry>,
    recalled: Vec<InspectedRecall>,
    problems: Vec<InspectedProblem>,
    /// The call that followed the reply, if one did.
    #[schema(required)]
    tracker: Option<InspectedTracker>,
}

/// A call after a reply, for the tracker's changes, for choices or for a repair.
#[derive(Serialize, ToSchema)]
struct InspectedTracker {
    /// `tracker` or `repair`.
    purpose: &'static str,
    upstream: String,
    model: String,
    /// How many of the story's messages it was given.
    messages: usize,
    usage: TurnUsage,
    #[schema(required)]
    cost: Option<f64>,
    /// As the model wrote it, less its reasoning, and up to 8 KiB.
    answer: String,
    /// Why it gave nothing to use.
    #[schema(required)]
    failure: Option<String>,
}

/// Lists a Session's turns, oldest first.
#[utoipa::path(
    get,
    path = "/sessions/{id}/turns",
    tag = "sessions",
    params(SessionPath, Page),
    responses((status = OK, body = inline(List<ListedTurn>))),
)]
pub(super) async fn list(
    OwnSession(session): OwnSession,
    Query(page): Query<Page>,
    language: Language,
) -> ApiResult<Json<List<ListedTurn>>> {
    let (offset, limit) = page.bounds();
    let replies = session.nodes(|tree| tree.turns().skip(offset as usize).take(limit as usize).collect()).await?;
    let listed = replies.iter().zip(offset as usize + 1..).filter_map(|(reply, number)| {
        let preview = reply.node.message.text.chars().take(PREVIEW_CHARS).collect();
        Some(ListedTurn { figures: TurnFigures::of(number, &reply.node, language)?, preview })
    });
    Ok(Json(listed.collect()))
}

/// Inspects a turn: one of the Session's calls to a model that gave any text.
#[utoipa::path(
    get,
    path = "/sessions/{id}/turns/{number}",
    tag = "sessions",
    params(SessionPath, TurnPath, LayoutQuery),
    responses((status = OK, body = InspectedTurn)),
)]
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(engine): Part<Engine>,
    Path(TurnPath { number }): Path<TurnPath>,
    Query(LayoutQuery { layout }): Query<LayoutQuery>,
    language: Language,
) -> ApiResult<Json<InspectedTurn>> {
    let missing = || ApiError::not_found(phrase!("sessions-no-such-turn"));
    let number: usize = number.parse().map_err(|_| missing())?;
    let found = session.tree(|tree| tree.turns().nth(number.checked_sub(1)?).map(|reply| reply.id));
    let reply = session.node(found.ok_or_else(missing)?).await?;
    let record = reply.turn.as_ref().ok_or_else(missing)?;
    let figures = TurnFigures::of(number, &reply, language).ok_or_else(missing)?;
    let (assembly, cast) = replay(&session, reply.id, layout, &engine).await?;

    Ok(Json(InspectedTurn {
        figures,
        exact: checksum(&assembly.prompt) == record.prompt_hash,
        prompt: describe_prompt(&assembly.prompt),
        lore: describe_lore(&assembly, &cast, language),
        recalled: describe_recall(&assembly, language),
        problems: describe_problems(&reply.problems, language),
        tracker: record.tracker.as_deref().map(|call| InspectedTracker::of(call, language)),
    }))
}

impl InspectedTracker {
    fn of(call: &TrackerRecord, language: Language) -> Self {
        Self {
            purpose: call.purpose.as_str(),
            upstream: call.upstream.clone(),
            model: call.model.clone(),
            messages: call.messages,
            usage: call.usage.into(),
            cost: call.cost.map(|cost| cost.paid),
            answer: call.answer.clone(),
            failure: call.failure.as_ref().map(|cause| language.say(cause)),
        }
    }
}

impl From<Usage> for TurnUsage {
    fn from(Usage { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }: Usage) -> Self {
        Self { prompt_tokens, cached_tokens, cache_write_tokens, completion_tokens }
    }
}

impl TurnFigures {
    /// Returns the figures of the turn that wrote a reply, if one did.
    pub(super) fn of(number: usize, reply: &Node, language: Language) -> Option<Self> {
        let TurnRecord { target, usage, reuse, cost, adjustments, .. } = reply.turn.as_deref()?;
        Some(Self {
            number,
            node: reply.id,
            upstream: target.upstream.clone(),
            model: target.model.clone(),
            usage: (*usage).into(),
            fresh_tokens: usage.fresh_tokens(),
            cost: cost.map(|cost| cost.paid),
            saved: cost.map(|cost| cost.saved),
            adjustments: adjustments.iter().map(|adjustment| language.say(adjustment)).collect(),
            prompt_bytes: reuse.bytes,
            repeated_share: reuse.repeated_bytes as f64 / reuse.bytes.max(1) as f64,
            broken_by: reuse.broken_by.clone(),
        })
    }
}
