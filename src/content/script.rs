//! Tavern Helper scripts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Object;

/// The scripts of one card, preset or file, with folders flattened.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct ScriptTree {
    pub scripts: Vec<Script>,
    /// Initial variables of the owner's scope.
    pub variables: Object,
}

/// One script. Scripts' edits are stored in this form, so its serialised names never change.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = CardScript)]
pub struct Script {
    pub id: String,
    pub name: String,
    pub enabled: bool,
    pub content: String,
    pub info: String,
    pub buttons: Vec<Button>,
    /// The script's own initial variables.
    pub data: Object,
}

/// A button that a script shows on the stage.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = ScriptButton)]
pub struct Button {
    pub name: String,
    pub visible: bool,
}

impl Script {
    /// Returns the code, without the Markdown fence that authors sometimes leave around it.
    pub fn source(&self) -> &str {
        let fenced =
            self.content.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
        fenced.map_or(self.content.trim_end(), |(_, code)| code)
    }
}
