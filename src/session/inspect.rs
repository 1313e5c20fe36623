//! A Session laid open for the admin.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Result, Session, Sessions, TurnError};
use crate::chat::{Change, Node, NodeId, TurnRecord};
use crate::store::SessionRecord;

const PREVIEW_BYTES: usize = 160;

impl Sessions {
    pub async fn list(&self, offset: u32, limit: u32) -> Result<Vec<Value>> {
        let describe = |(id, used_ms, record, last): (_, _, SessionRecord, Node)| {
            let preview = &last.message.text[..last.message.text.floor_char_boundary(PREVIEW_BYTES)];
            json!({ "id": id, "profile": record.profile, "made_ms": record.made_ms, "used_ms": used_ms, "preview": preview })
        };
        Ok(self.store.sessions(offset, limit).await?.into_iter().map(describe).collect())
    }

    pub fn describe(&self, session: &Session) -> Value {
        let tree = session.tree.lock();
        let numbers: HashMap<_, _> = tree.turns().enumerate().map(|(index, node)| (node.id, index + 1)).collect();
        let node = |node: &Node| {
            let amendments = tree
                .amendments(node.id)
                .iter()
                .map(|amendment| json!({ "by": amendment.by, "changes": visible(&amendment.changes) }));
            json!({
                "id": node.id,
                "parent": Some(node.parent).filter(|_| node.id != NodeId::ROOT),
                "role": node.message.role,
                "origin": node.origin,
                "text": node.message.text,
                "unseen": node.unseen,
                "made_ms": node.made_ms,
                "changes": visible(&node.changes),
                "amendments": amendments.collect::<Value>(),
                "problems": node.problems,
                "turn": numbers.get(&node.id),
            })
        };
        let turns = tree.turns().filter_map(|node| Some(figures(numbers[&node.id], node, node.turn.as_ref()?)));
        json!({
            "id": session.id,
            "profile": session.record.profile,
            "made_ms": session.record.made_ms,
            "stage_url": self.stage_link(session),
            "newest": tree.newest(),
            "nodes": tree.nodes().map(|each| node(each)).collect::<Value>(),
            "turns": turns.collect::<Value>(),
        })
    }

    /// Turn `number`, counted from 1, with its prompt built again.
    pub async fn describe_turn(&self, session: &Session, number: usize) -> Result<Value> {
        let reply = number.checked_sub(1).and_then(|index| session.tree.lock().turns().nth(index).cloned());
        let (reply, record) = reply
            .as_ref()
            .and_then(|reply| Some((reply, reply.turn.as_ref()?)))
            .ok_or(TurnError::NotFound("turn; they count from 1"))?;
        let (assembly, cast) = self.replay(session, reply, record).await?;
        let messages = assembly.prompt.messages.iter().map(|message| {
            let mut described = json!({ "role": message.role, "content": message.text(), "parts": message.parts });
            message.name.iter().for_each(|name| described["name"] = json!(name));
            described
        });
        let mut turn = figures(number, reply, record);
        turn["exact"] = (assembly.prompt.hash() == record.prompt_hash).into();
        turn["prompt"] = messages.collect();
        turn["lore"] = json!(assembly.verdicts.of_every_entry(cast.content()));
        turn["problems"] = json!(reply.problems);
        Ok(turn)
    }
}

fn figures(number: usize, reply: &Node, TurnRecord { target, usage, reuse, .. }: &TurnRecord) -> Value {
    json!({
        "number": number,
        "node": reply.id,
        "upstream": target.upstream,
        "model": target.model,
        "usage": usage,
        "prompt_bytes": reuse.bytes,
        "repeated_share": reuse.repeated_bytes as f64 / reuse.bytes.max(1) as f64,
        "broken_by": reuse.broken_by,
    })
}

/// The changes to variables, without the engine's own bookkeeping.
fn visible(changes: &[Change]) -> Value {
    let describe = |change: &Change| {
        let (_, path) = change.path().split_first().filter(|(first, _)| *first == "variables")?;
        (!path.get(1).is_some_and(|name| name == "delta_data" || name.starts_with('$'))).then(|| match change {
            Change::Set(_, value) => json!({ "path": path, "value": value }),
            Change::Remove(_) => json!({ "path": path }),
        })
    };
    changes.iter().filter_map(describe).collect()
}
