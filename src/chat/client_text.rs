//! What a chat client adds to a prompt besides the story.
//!
//! [`ClientText`] is part of a stored state, so each field spells out its stored name.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What one request adds to its prompt. An empty text adds nothing.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct ClientPrompt {
    /// Its system messages, joined.
    pub system: String,
    /// What a roleplay site has put below the newest line.
    pub note: String,
    /// The words that the player puts in the model's mouth.
    pub prefill: String,
}

/// The last [`ClientPrompt`] of a branch, and how much of its system text has always been there.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClientText {
    /// The lines that every request has held. None until a client has sent one.
    #[serde(rename = "text")]
    pub steady: Option<Arc<str>>,
    /// The last system text, unless that is just `steady`. It is in pieces so that a turn stores only those that changed.
    #[serde(rename = "runs")]
    pub runs: Vec<LineRun>,
    #[serde(rename = "note")]
    pub note: Arc<str>,
    #[serde(rename = "prefill")]
    pub prefill: Arc<str>,
}

/// Neighbouring lines of a system text, which are all steady or all not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineRun {
    #[serde(rename = "text")]
    pub text: Arc<str>,
    #[serde(rename = "moves")]
    pub moves: bool,
}

impl ClientText {
    /// Returns what the last request added, if there has been one.
    pub fn last(&self) -> Option<ClientPrompt> {
        self.steady.as_ref()?;
        Some(ClientPrompt { system: self.system(), note: self.note.to_string(), prefill: self.prefill.to_string() })
    }

    /// Returns the last system text, as it was sent.
    pub fn system(&self) -> String {
        if self.runs.is_empty() {
            return self.steady.as_deref().unwrap_or_default().into();
        }
        self.runs.iter().map(|run| &*run.text).collect()
    }

    /// Counts all of the last system text as steady again.
    pub fn start_afresh(&mut self) {
        if !self.runs.is_empty() {
            self.steady = Some(self.system().into());
            self.runs.clear();
        }
    }
}

impl From<&ClientPrompt> for ClientText {
    fn from(ClientPrompt { system, note, prefill }: &ClientPrompt) -> Self {
        let [system, note, prefill] = [system, note, prefill].map(|text| Arc::from(text.as_str()));
        Self { steady: Some(system), runs: Vec::new(), note, prefill }
    }
}
