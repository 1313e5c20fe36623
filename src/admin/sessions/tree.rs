//! A Session's whole tree, laid open.

use std::collections::HashMap;

use axum::{Extension, Json};
use serde_json::{Value, json};

use super::{OwnSession, turns};
use crate::chat::{Amendment, Change, NodeId, NodeOrigin, StateRef};
use crate::http::{ApiResult, Part};
use crate::live::{Branch, StageLinks, Totals};
use crate::session::PathNode;
use crate::store::Store;

/// Returns every node and every turn of a Session.
pub(super) async fn get(
    Extension(session): OwnSession,
    Part(store): Part<Store>,
    Part(links): Part<StageLinks>,
) -> ApiResult<Json<Value>> {
    let head = Branch::at_head(&session).await?;
    let nodes = session.nodes(|tree| tree.outlines().collect()).await?;
    let made: Vec<_> = nodes.iter().map(|step| StateRef::unamended(step.outline.id)).collect();
    let replies = nodes.iter().filter(|step| step.outline.is_turn && step.outline.original() == step.outline.id);
    let numbers: HashMap<_, _> = replies.clone().map(|step| step.outline.id).zip(1..).collect();

    let mut described = Vec::with_capacity(nodes.len());
    for (step, changes) in nodes.iter().zip(session.changes(&made).await?) {
        let amendments = session.amendments(session.tree(|tree| tree.latest(step.outline.id))).await?;
        described.push(describe_node(step, &changes, &amendments, numbers.get(&step.outline.original()).copied()));
    }
    let turns = replies
        .zip(1..)
        .filter_map(|(step, number)| Some(turns::figures(number, step.node.id, step.node.turn.as_ref()?)));
    let turns: Value = turns.collect();
    let names = &head.cast.game().vocabulary;
    Ok(Json(json!({
        "id": session.id,
        "profile": session.record().profile,
        "player": session.record().player,
        "title": store.title(session.id).await?,
        "character": names.character,
        "user": names.user,
        "made_ms": session.record().made_ms,
        "stage_url": links.of(&session),
        "newest": head.tip(),
        "totals": describe_totals(Totals::of(&session).await?),
        "nodes": described,
        "turns": turns,
    })))
}

fn describe_node(
    PathNode { outline, node }: &PathNode,
    changes: &[Change],
    amendments: &[Amendment],
    turn: Option<usize>,
) -> Value {
    let amendments =
        amendments.iter().map(|amendment| json!({ "by": amendment.by, "changes": visible(&amendment.changes) }));
    json!({
        "id": outline.id,
        "parent": Some(outline.parent).filter(|_| outline.id != NodeId::ROOT),
        "role": outline.role,
        "origin": describe_origin(outline.origin),
        "speaker": node.speaker,
        "text": node.message.text,
        "hidden": node.hidden,
        "unseen": outline.unseen,
        "made_ms": outline.made_ms,
        "changes": visible(changes),
        "amendments": amendments.collect::<Value>(),
        "problems": node.problems,
        "turn": turn,
    })
}

fn describe_origin(origin: NodeOrigin) -> Value {
    match origin {
        NodeOrigin::Client => json!("client"),
        NodeOrigin::Greeting(index) => json!({ "greeting": index }),
        NodeOrigin::Model => json!("model"),
        NodeOrigin::Unfinished => json!("unfinished"),
        NodeOrigin::Edited => json!("edited"),
        NodeOrigin::Retraction => json!("retraction"),
    }
}

fn describe_totals(Totals { turns, usage, cost }: Totals) -> Value {
    json!({
        "turns": turns,
        "prompt_tokens": usage.prompt_tokens,
        "cached_tokens": usage.cached_tokens,
        "fresh_tokens": usage.fresh_tokens(),
        "completion_tokens": usage.completion_tokens,
        "cost": cost.map(|cost| cost.paid),
        "saved": cost.map(|cost| cost.saved),
    })
}

/// Returns the changes to variables, without the engine's own bookkeeping.
fn visible(changes: &[Change]) -> Value {
    let describe = |change: &Change| {
        let (_, path) = change.path().split_first().filter(|(first, _)| *first == "variables")?;
        if path.get(1).is_some_and(|name| name == "delta_data" || name.starts_with('$')) {
            return None;
        }
        Some(match change {
            Change::Set(_, value) => json!({ "path": path, "value": value }),
            Change::Insert(_, value, ()) => json!({ "path": path, "value": value, "inserted": true }),
            Change::Remove(_) => json!({ "path": path }),
        })
    };
    changes.iter().filter_map(describe).collect()
}
