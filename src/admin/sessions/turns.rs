//! The inspector: one call to a model, with its prompt built again.

use axum::extract::Path;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::OwnSession;
use crate::admin::Query;
use crate::chat::{NodeId, Prompt, PromptMessage, TurnRecord, checksum};
use crate::content::Layout;
use crate::http::{ApiError, ApiResult, Part};
use crate::live::Engine;
use crate::turn::replay;

/// What to build a turn's prompt with, where that is not what it was sent with.
#[derive(Deserialize)]
pub(super) struct LayoutQuery {
    layout: Option<Layout>,
}

/// Returns turn `number`, counted from 1.
pub(super) async fn get(
    Extension(session): OwnSession,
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

    let mut turn = figures(number, reply.id, record);
    turn["exact"] = (checksum(&assembly.prompt) == record.prompt_hash).into();
    turn["prompt"] = describe_prompt(&assembly.prompt);
    turn["lore"] = json!(assembly.verdicts.of_every_entry(cast.content()));
    turn["recalled"] = json!(assembly.recalled.explain());
    turn["problems"] = json!(reply.problems);
    Ok(Json(turn))
}

/// Returns what a turn's record says by itself.
pub(super) fn figures(number: usize, reply: NodeId, record: &TurnRecord) -> Value {
    let TurnRecord { target, usage, reuse, cost, adjustments, .. } = record;
    json!({
        "number": number,
        "node": reply,
        "upstream": target.upstream,
        "model": target.model,
        "usage": {
            "prompt_tokens": usage.prompt_tokens,
            "cached_tokens": usage.cached_tokens,
            "cache_write_tokens": usage.cache_write_tokens,
            "completion_tokens": usage.completion_tokens,
        },
        "fresh_tokens": usage.fresh_tokens(),
        "cost": cost.map(|cost| cost.paid),
        "saved": cost.map(|cost| cost.saved),
        "adjustments": adjustments,
        "prompt_bytes": reuse.bytes,
        "repeated_share": reuse.repeated_bytes as f64 / reuse.bytes.max(1) as f64,
        "broken_by": reuse.broken_by,
    })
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
