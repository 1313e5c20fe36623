//! The part of the migration to format 2 that SQL cannot do: splitting each node's JSON into its three parts.

use std::sync::Arc;

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use super::{Db, Result};
use crate::chat::{
    Attachment, Change, Extras, Fingerprint, Lineage, NodeId, Outline, ProviderData, StateRef, ToolCall,
};
use crate::content::{Object, Role};
use crate::session::fingerprint::digest;
use crate::store::commit::{NewNode, insert_node};
use crate::store::rows::{DetailsRow, OriginRow};

/// What a format-1 node held besides the members that [`DetailsRow`] still has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldNode {
    parent: u32,
    made_ms: i64,
    origin: OriginRow,
    message: OldMessage,
    fingerprint: u64,
    unseen: bool,
    base: (u32, usize),
    changes: Vec<Change>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldMessage {
    role: Role,
    text: Arc<str>,
    extras: OldExtras,
}

/// A format-1 message's attachments and other fields, in the form of Chat Completions.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldExtras {
    attachments: Vec<Object>,
    fields: Object,
}

/// Fills `nodes` from `format_1_nodes`, one row at a time.
pub fn split_nodes(connection: &Connection) -> Result<()> {
    let db = Db::Sqlite(connection);
    db.each("SELECT session, id, body FROM format_1_nodes ORDER BY rowid", &[], |row| {
        insert_node(db, row.get("session")?, &row.json::<OldNode>("body")?.split(row.get("id")?, row.json("body")?))
    })?;
    Ok(connection.execute_batch("DROP TABLE format_1_nodes")?)
}

impl OldNode {
    fn split(self, id: NodeId, details: DetailsRow) -> NewNode {
        let mut outline = Outline {
            id,
            parent: NodeId(self.parent),
            made_ms: self.made_ms,
            role: self.message.role,
            origin: self.origin.into(),
            fingerprint: Fingerprint(self.fingerprint),
            unseen: self.unseen,
            base: StateRef { node: NodeId(self.base.0), amendments: self.base.1 },
            ..Outline::default()
        };
        let mut node = details.into_node(&outline, self.message.text);
        node.message.extras = self.message.extras.typed().unless_empty();
        outline.digest = digest(&node.message);
        outline.is_turn = node.turn.is_some();
        // Copies and edits took the state of another node as it was. So did a continuation that broke off.
        let was_settled = outline.is_turn && self.origin != OriginRow::Unfinished;
        if outline.base.node != outline.parent && self.changes.is_empty() && !was_settled {
            outline.lineage = Lineage::Inherited;
        }
        NewNode { outline, node: node.into(), changes: self.changes }
    }
}

impl OldExtras {
    fn typed(mut self) -> Extras {
        let calls = self.fields.shift_remove("tool_calls").and_then(|calls| Vec::<Object>::deserialize(calls).ok());
        Extras {
            name: take_text(&mut self.fields, "name").map(Into::into),
            attachments: self.attachments.into_iter().map(attachment).collect(),
            calls: calls.into_iter().flatten().map(call).collect(),
            answers: take_text(&mut self.fields, "tool_call_id"),
            reasoning: take_text(&mut self.fields, "reasoning_content").unwrap_or_default(),
            provider_data: ProviderData(self.fields),
        }
    }
}

fn take_text(members: &mut Object, name: &str) -> Option<String> {
    String::deserialize(members.shift_remove(name)?).ok()
}

fn attachment(part: Object) -> Attachment {
    let picture = part.get("image_url").unwrap_or(&Value::Null);
    match picture["url"].as_str().or(picture.as_str()) {
        Some(url) => Attachment::Picture { url: url.into(), detail: picture["detail"].as_str().map(Into::into) },
        None => Attachment::Other(ProviderData(part)),
    }
}

fn call(mut members: Object) -> ToolCall {
    let mut function =
        members.shift_remove("function").and_then(|function| Object::deserialize(function).ok()).unwrap_or_default();
    members.retain(|name, value| name != "index" && !(name == "type" && value == "function"));
    ToolCall {
        id: take_text(&mut members, "id").unwrap_or_default(),
        name: take_text(&mut function, "name").unwrap_or_default(),
        arguments: take_text(&mut function, "arguments").unwrap_or_default(),
        provider_data: ProviderData(members),
    }
}
