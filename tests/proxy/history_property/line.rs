//! One message of a story, as its player means it.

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
    /// After a reply.
    pub hp: i64,
    /// What a reply that broke off would have taken.
    pub owed: i64,
    /// Whether a continuation's own update would be lost, or would take the place of another.
    pub is_pinned: bool,
    /// The commands that followed it, each with its answer.
    pub commands: Vec<(String, String)>,
    /// The turns that followed it on the stage.
    pub staged: Vec<Line>,
}

impl Line {
    pub fn of_player(text: &str) -> Self {
        Self { held: text.into(), shown: text.into(), raw: text.into(), ..Self::default() }
    }

    pub fn edit(&mut self) {
        self.held = without_status(&self.held) + " Edited.";
        self.shown.push_str(" Edited.");
        self.raw.clone_from(&self.shown);
        self.owed = 0;
        self.is_pinned = true;
    }

    /// How many messages it is in the client's history.
    pub fn messages(&self) -> usize {
        1 + 2 * self.commands.len()
    }
}
