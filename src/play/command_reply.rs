//! What a command has to say, in no language yet.

use crate::reply::disarm_embeds;
use crate::session::Notice;
use crate::session::additions::{self, MarkKind};
use crate::text::fenced;
use crate::turn::Footer;
use crate::words::{Language, Phrase, Worded};

/// A command's answer as a list of paragraphs, and how it is to be stored.
pub struct CommandReply {
    paragraphs: Vec<Paragraph>,
    pub(super) footer: Footer,
    pub(super) mark: MarkKind,
    /// Whether its command has changed something, and so is worth a Session if there is none yet.
    pub(super) is_change: bool,
}

/// One paragraph of an answer.
pub enum Paragraph {
    /// Lines of Markdown, whose arguments have to be inert.
    Markdown(Vec<Phrase>),
    /// Lines in a fence, which may hold any text.
    Listing(Vec<Phrase>),
    /// A client without marks cannot mistake this for a greeting or a reply.
    Notice(Notice),
    /// Opens the answer of a `/rp resume` that went to another story.
    Resumed { messages: usize },
}

impl Paragraph {
    /// Returns a text in a fence, so that a client shows it as it is.
    pub fn quoting(text: impl ToString) -> Self {
        Self::Listing(vec![Phrase::verbatim(text)])
    }

    /// Returns lines in a fence.
    pub fn listing(lines: impl IntoIterator<Item = impl Worded>) -> Self {
        Self::Listing(lines.into_iter().map(|line| line.phrase()).collect())
    }

    fn words(&self, language: Language) -> String {
        let joined = |lines: &[Phrase]| Vec::from_iter(lines.iter().map(|line| language.say(line))).join("\n");
        match self {
            Self::Markdown(lines) => joined(lines),
            Self::Listing(lines) => fenced("text", &joined(lines)),
            Self::Notice(notice) => additions::notices(std::slice::from_ref(notice), language).trim_start().into(),
            Self::Resumed { messages } => additions::resumption(*messages, language),
        }
    }
}

impl From<Phrase> for Paragraph {
    fn from(markdown: Phrase) -> Self {
        Self::Markdown(vec![markdown])
    }
}

impl From<Notice> for Paragraph {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

impl CommandReply {
    /// Returns the answer of a command that has changed nothing.
    pub fn report(opening: impl Into<Paragraph>) -> Self {
        Self { is_change: false, ..Self::change(opening) }
    }

    /// Returns the answer of a command whose work has to be stored.
    pub fn change(opening: impl Into<Paragraph>) -> Self {
        Self::marked(opening, MarkKind::Answer)
    }

    /// Returns an answer that has to be stored, and says more of the history than where the command was given.
    pub fn marked(opening: impl Into<Paragraph>, mark: MarkKind) -> Self {
        Self { paragraphs: vec![opening.into()], footer: Footer::default(), mark, is_change: true }
    }

    /// Returns this answer with one more paragraph.
    pub fn then(self, paragraph: impl Into<Paragraph>) -> Self {
        self.then_all([paragraph.into()])
    }

    /// Returns this answer with more paragraphs.
    pub fn then_all(mut self, paragraphs: impl IntoIterator<Item = Paragraph>) -> Self {
        self.paragraphs.extend(paragraphs);
        self
    }

    /// Returns this answer, which shows a message of the story, with what goes below that.
    pub fn with_footer(self, footer: Footer) -> Self {
        Self { footer, ..self }
    }

    /// Returns its Markdown, without the footer.
    pub fn words(&self, language: Language) -> String {
        let paragraphs: Vec<_> = self.paragraphs.iter().map(|paragraph| paragraph.words(language)).collect();
        // Answers quote cards, and some clients look for an embed even inside a fence.
        disarm_embeds(&paragraphs.join("\n\n"))
    }
}
