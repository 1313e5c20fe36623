//! One message of a story, as its player means it.

use regex::regex;

use crate::support::without_status;

#[derive(Clone, Default)]
pub struct Line {
    pub is_reply: bool,
    /// As the client holds it. A reply may open with a quotation of the stage.
    pub held: String,
    /// As an edit would leave it.
    pub shown: String,
    /// As the model gets it.
    pub raw: String,
    /// Before a reply, and after it.
    pub hp_before: i64,
    pub hp: i64,
    /// What a reply that broke off would have taken.
    pub owed: i64,
    /// Whether a continuation's own update would be lost, or would take the place of one that is owed.
    pub is_pinned: bool,
    /// Whether a continuation's update takes the place of its own.
    pub is_edited: bool,
    pub is_hidden: bool,
    /// On the stage. The client still holds it.
    pub is_deleted: bool,
    /// The commands that followed it, each with its answer.
    pub commands: Vec<(String, String)>,
    /// The turns that followed it on the stage.
    pub staged: Vec<Line>,
}

impl Line {
    pub fn of_player(text: &str) -> Self {
        Self { held: text.into(), shown: text.into(), raw: text.into(), ..Self::default() }
    }

    /// Edits it in the client, whose text then counts.
    pub fn edit(&mut self) {
        self.held = without_footers(&self.held) + " Edited.";
        self.shown.push_str(" Edited.");
        self.is_deleted = false;
        self.reword(&self.shown.clone());
    }

    /// Returns the model these words, and the update that it had.
    pub fn reword(&mut self, words: &str) {
        self.raw = format!("{words}{}", self.blocks());
        self.owed = 0;
        self.is_edited = true;
    }

    pub fn words(&self) -> String {
        regex!("<UpdateVariable>.*?</UpdateVariable>").replace_all(&self.raw, "").into()
    }

    pub fn blocks(&self) -> String {
        regex!("<UpdateVariable>.*?</UpdateVariable>").find_iter(&self.raw).map(|block| block.as_str()).collect()
    }

    /// How many messages it is in the client's history.
    pub fn messages(&self) -> usize {
        1 + 2 * self.commands.len()
    }
}

pub fn without_footers(shown: &str) -> String {
    regex!(r"\n\n\*\(agentrp: [^()]*\)\*").replace_all(&without_status(shown), "").into()
}
