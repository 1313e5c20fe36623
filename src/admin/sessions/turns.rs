//! The inspector: a Session's calls to models, and one of them with its prompt built again.

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::OwnSession;
use crate::admin::{Page, Query};
use crate::chat::{Node, NodeId, PieceId, Prompt, PromptMessage, TurnRecord, checksum};
use crate::content::Layout;
use crate::http::{ApiError, ApiResult, Part};
use crate::live::Engine;
use crate::turn::replay;

/// How much of a reply a list of turns shows.
const PREVIEW_CHARS: usize = 60;

/// What to build a turn's prompt with, where that is not what it was sent with.
#[derive(Deserialize)]
pub(super) struct LayoutQuery {
    layout: Option<Layout>,
}

/// What a turn's record says by itself.
#[derive(Serialize)]
pub(super) struct TurnFigures {
    number: usize,
    node: NodeId,
    upstream: String,
    model: String,
    usage: UsageBody,
    fresh_tokens: Option<u64>,
    cost: Option<f64>,
    saved: Option<f64>,
    adjustments: Vec<String>,
    prompt_bytes: usize,
    repeated_share: f64,
    broken_by: Option<PieceId>,
}

/// A call's tokens, as far as its provider reported them.
#[derive(Serialize)]
struct UsageBody {
    prompt_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

/// A page of turns.
#[derive(Serialize)]
#[serde(tag = "object", rename = "list")]
pub(super) struct TurnList {
    data: Vec<ListedTurn>,
}

/// One turn of a list.
#[derive(Serialize)]
struct ListedTurn {
    #[serde(flatten)]
    figures: TurnFigures,
    /// How its reply begins.
    preview: String,
}

/// Returns a page of turns, oldest first.
pub(super) async fn list(OwnSession(session): OwnSession, Query(page): Query<Page>) -> ApiResult<Json<TurnList>> {
    let (offset, limit) = page.bounds();
    let replies = session.nodes(|tree| tree.turns().skip(offset as usize).take(limit as usize).collect()).await?;
    let listed = replies.iter().zip(offset as usize + 1..).filter_map(|(reply, number)| {
        let preview = reply.node.message.text.chars().take(PREVIEW_CHARS).collect();
        Some(ListedTurn { figures: TurnFigures::of(number, &reply.node)?, preview })
    });
    Ok(Json(TurnList { data: listed.collect() }))
}

/// Returns turn `number`, counted from 1.
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(engine): Part<Engine>,
    Path((_, number)): Path<(String, String)>,
    Query(LayoutQuery { layout }): Query<LayoutQuery>,
) -> ApiResult<Json<Value>> {
    let missing = || ApiError::not_found("there is no such turn; they count from 1");
    let number: usize = number.parse().map_err(|_| missing())?;
    let found = session.tree(|tree| tree.turns().nth(number.checked_sub(1)?).map(|reply| reply.id));
    let reply = session.node(found.ok_or_else(missing)?).await?;
    let record = reply.turn.as_ref().ok_or_else(missing)?;
    let (assembly, cast) = replay(&session, reply.id, layout, &engine).await?;

    let mut turn = json!(TurnFigures::of(number, &reply));
    turn["exact"] = (checksum(&assembly.prompt) == record.prompt_hash).into();
    turn["prompt"] = describe_prompt(&assembly.prompt);
    turn["lore"] = json!(assembly.verdicts.of_every_entry(cast.content()));
    turn["recalled"] = json!(assembly.recalled.explain());
    turn["problems"] = json!(reply.problems);
    Ok(Json(turn))
}

impl TurnFigures {
    /// Returns the figures of the turn that wrote a reply, if one did.
    pub(super) fn of(number: usize, reply: &Node) -> Option<Self> {
        let TurnRecord { target, usage, reuse, cost, adjustments, .. } = reply.turn.as_deref()?;
        Some(Self {
            number,
            node: reply.id,
            upstream: target.upstream.clone(),
            model: target.model.clone(),
            usage: UsageBody {
                prompt_tokens: usage.prompt_tokens,
                cached_tokens: usage.cached_tokens,
                cache_write_tokens: usage.cache_write_tokens,
                completion_tokens: usage.completion_tokens,
            },
            fresh_tokens: usage.fresh_tokens(),
            cost: cost.map(|cost| cost.paid),
            saved: cost.map(|cost| cost.saved),
            adjustments: adjustments.clone(),
            prompt_bytes: reuse.bytes,
            repeated_share: reuse.repeated_bytes as f64 / reuse.bytes.max(1) as f64,
            broken_by: reuse.broken_by.clone(),
        })
    }
}

/// Returns a prompt's messages, each with the pieces that it is made of.
pub fn describe_prompt(prompt: &Prompt) -> Value {
    prompt.messages.iter().map(describe_message).collect()
}

fn describe_message(message: &PromptMessage) -> Value {
    let mut described = json!({ "role": message.role, "content": message.text(), "parts": message.parts.as_slice() });
    if let Some(name) = &message.name {
        described["name"] = json!(name);
    }
    described
}
