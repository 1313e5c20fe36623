//! The stored form of a node's outline.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::chat::{Fingerprint, Lineage, NodeId, NodeOrigin, Outline, StateRef};
use crate::content::Role;

/// The stored form of an [`Outline`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OutlineRow {
    parent: u32,
    made_ms: i64,
    role: Role,
    #[serde(skip_serializing_if = "is_default")]
    origin: OriginRow,
    #[serde(skip_serializing_if = "is_default")]
    lineage: LineageRow,
    fingerprint: u64,
    /// Left out if it is the fingerprint.
    #[serde(skip_serializing_if = "is_default")]
    digest: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    unstamped: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    lead_in: bool,
    #[serde(skip_serializing_if = "is_default")]
    unseen: bool,
    #[serde(skip_serializing_if = "is_default")]
    turn: bool,
    #[serde(skip_serializing_if = "is_default")]
    device: Option<u32>,
    /// Left out if it is the parent with no amendments.
    #[serde(skip_serializing_if = "is_default")]
    base: Option<(u32, usize)>,
}

/// The stored form of a [`NodeOrigin`].
#[derive(Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OriginRow {
    #[default]
    Client,
    Greeting(usize),
    Model,
    Unfinished,
    Edited,
    Imported,
    Retraction,
    Rewind(usize),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LineageRow {
    #[default]
    Own,
    Inherited,
    Copied(u32),
}

impl From<&Outline> for OutlineRow {
    fn from(outline: &Outline) -> Self {
        let base = outline.base;
        Self {
            parent: outline.parent.0,
            made_ms: outline.made_ms,
            role: outline.role,
            origin: match outline.origin {
                NodeOrigin::Client => OriginRow::Client,
                NodeOrigin::Greeting(index) => OriginRow::Greeting(index),
                NodeOrigin::Model => OriginRow::Model,
                NodeOrigin::Unfinished => OriginRow::Unfinished,
                NodeOrigin::Edited => OriginRow::Edited,
                NodeOrigin::Imported => OriginRow::Imported,
                NodeOrigin::Retraction => OriginRow::Retraction,
                NodeOrigin::Rewind(count) => OriginRow::Rewind(count),
            },
            lineage: match outline.lineage {
                Lineage::Own => LineageRow::Own,
                Lineage::Inherited => LineageRow::Inherited,
                Lineage::Copied(original) => LineageRow::Copied(original.0),
            },
            fingerprint: outline.fingerprint.0,
            digest: (outline.digest != outline.fingerprint).then_some(outline.digest.0),
            unstamped: outline.unstamped.map(|fingerprint| fingerprint.0),
            lead_in: outline.has_lead_in,
            unseen: outline.unseen,
            turn: outline.is_turn,
            device: outline.device,
            base: (base != StateRef::unamended(outline.parent)).then_some((base.node.0, base.amendments)),
        }
    }
}

impl OutlineRow {
    /// Returns the outline of node `id`.
    pub fn into_outline(self, id: NodeId) -> Outline {
        let (node, amendments) = self.base.unwrap_or((self.parent, 0));
        Outline {
            id,
            parent: NodeId(self.parent),
            made_ms: self.made_ms,
            role: self.role,
            origin: self.origin.into(),
            lineage: match self.lineage {
                LineageRow::Own => Lineage::Own,
                LineageRow::Inherited => Lineage::Inherited,
                LineageRow::Copied(original) => Lineage::Copied(NodeId(original)),
            },
            fingerprint: Fingerprint(self.fingerprint),
            digest: Fingerprint(self.digest.unwrap_or(self.fingerprint)),
            unstamped: self.unstamped.map(Fingerprint),
            has_lead_in: self.lead_in,
            unseen: self.unseen,
            is_turn: self.turn,
            device: self.device,
            base: StateRef { node: NodeId(node), amendments },
        }
    }
}

impl From<OriginRow> for NodeOrigin {
    fn from(row: OriginRow) -> Self {
        match row {
            OriginRow::Client => Self::Client,
            OriginRow::Greeting(index) => Self::Greeting(index),
            OriginRow::Model => Self::Model,
            OriginRow::Unfinished => Self::Unfinished,
            OriginRow::Edited => Self::Edited,
            OriginRow::Imported => Self::Imported,
            OriginRow::Retraction => Self::Retraction,
            OriginRow::Rewind(count) => Self::Rewind(count),
        }
    }
}
