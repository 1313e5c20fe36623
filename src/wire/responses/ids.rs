//! The ids of a response and its items. An item's id holds its response's, so one stored row serves them all.

use std::fmt;

/// The random part of a response's id.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ResponseId(pub String);

/// Which part of a reply an item is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Message,
    /// A stretch of reasoning, by its number among the reply's.
    Reasoning(usize),
    /// A tool call, by its number among the reply's.
    Call(usize),
}

impl ResponseId {
    /// Reads an id as `Display` writes it. Any other text gives an id that no response has.
    pub fn parse(id: &str) -> Self {
        Self(id.strip_prefix("resp_").unwrap_or_default().into())
    }

    /// Returns the id of one of the response's items.
    pub(super) fn item(&self, kind: ItemKind) -> String {
        match kind {
            ItemKind::Message => format!("msg_{}", self.0),
            ItemKind::Reasoning(number) => format!("rs_{}_{number}", self.0),
            ItemKind::Call(number) => format!("fc_{}_{number}", self.0),
        }
    }

    /// Reads an id that `item` made.
    pub(super) fn of_item(id: &str) -> Option<(Self, ItemKind)> {
        let (response, kind) = match id.splitn(3, '_').collect::<Vec<_>>()[..] {
            ["msg", response] => (response, ItemKind::Message),
            ["rs", response, number] => (response, ItemKind::Reasoning(number.parse().ok()?)),
            ["fc", response, number] => (response, ItemKind::Call(number.parse().ok()?)),
            _ => return None,
        };
        Some((Self(response.into()), kind))
    }
}

impl fmt::Display for ResponseId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "resp_{}", self.0)
    }
}
