//! A command's answer, and storing what the command did.

use crate::chat::{Ending, Message, ReplyEvent, SessionId, Usage};
use crate::content::Role;
use crate::live::{OpenSession, TurnSource};
use crate::reply::disarm_embeds;
use crate::session::additions::{self, MarkKind};
use crate::session::fingerprint::fingerprint;
use crate::turn::{Footer, LockedBranch, ReplySink, Result, with_mark};
use crate::upstream::UpstreamError;

/// What a command has to say.
pub struct CommandReply {
    text: String,
    footer: Footer,
    mark: MarkKind,
    /// Whether it is worth a Session if there is none yet.
    needs_session: bool,
}

/// An answer that is ready to be sent. Whatever its command did is stored.
pub struct CommandAnswer {
    text: String,
    session: Option<SessionId>,
    ending: Ending,
}

impl CommandReply {
    /// Returns the answer of a command that has changed nothing.
    pub fn report(text: impl Into<String>) -> Self {
        Self { needs_session: false, ..Self::change(text) }
    }

    /// Returns the answer of a command whose work has to be stored.
    pub fn change(text: impl Into<String>) -> Self {
        Self::marked(text, MarkKind::Answer)
    }

    /// Returns an answer that has to be stored, and says more of the history than where the command was given.
    pub fn marked(text: impl Into<String>, mark: MarkKind) -> Self {
        // Answers quote cards, and some clients look for an embed even inside a fence.
        Self { text: disarm_embeds(&text.into()), footer: Footer::default(), mark, needs_session: true }
    }

    /// Returns the answer's text, if its command has changed something.
    pub fn text_of_change(&self) -> Option<&str> {
        self.needs_session.then_some(&self.text)
    }

    /// Returns this answer, which shows a message of the story, with what goes below that.
    pub fn with_footer(self, footer: Footer) -> Self {
        Self { footer, ..self }
    }
}

impl CommandAnswer {
    /// Stores the branch as the Session's head, and makes the answer lead back to it.
    pub async fn conclude(locked: LockedBranch, reply: CommandReply, source: TurnSource) -> Result<Self> {
        let LockedBranch { mut branch, lock, options } = locked;
        if !reply.needs_session && !branch.session.is_stored() {
            return Ok(Self::free(reply.text, None));
        }
        let mut footer = reply.footer;
        footer.notices.extend(options.notices);
        let mut text = format!("{}{footer}", reply.text.trim_end());
        if source == TurnSource::Client {
            text = with_mark(&branch, &text, reply.mark, branch.tip());
            if !branch.cast.content().settings.marks {
                let shown = fingerprint(&Message::new(Role::Assistant, text.as_str()));
                branch.index_tip(branch.session.record().scope.answer(shown));
            }
        }
        branch.select();
        branch.commit(&lock).await?;
        Ok(Self::free(text, Some(branch.session.id)))
    }

    /// Stores a line that no member of a group is due to answer, and says how to call one.
    pub async fn of_silence(locked: LockedBranch, source: TurnSource, client: &ReplySink) -> Result<Self> {
        let members = &locked.branch.cast.content().roster.members;
        let advice = if members.iter().all(|member| member.is_muted) {
            "everyone is muted; `/rp next NAME` calls a member, and `/rp unmute NAME` lets one speak again"
        } else {
            "nobody is due to speak; `/rp next NAME` calls a member"
        };
        client.note_notices(&[advice]);
        let text = format!("{}{}", locked.options.preface, additions::notice(advice).trim_start());
        Self::conclude(locked, CommandReply::change(text), source).await
    }

    /// Returns a draft of the player's line. It has no mark, so that it can be copied as it is.
    pub fn of_draft(session: &OpenSession, text: &str, ending: Ending) -> Result<Self> {
        if text.is_empty() {
            return Err(UpstreamError::Empty.into());
        }
        Ok(Self { text: text.into(), session: session.is_stored().then_some(session.id), ending })
    }

    fn free(text: String, session: Option<SessionId>) -> Self {
        let usage = Usage { prompt_tokens: Some(0), completion_tokens: Some(0), ..Usage::default() };
        Self { text, session, ending: Ending { usage, ..Ending::default() } }
    }

    /// Sends the text, and returns how it ends.
    pub async fn send(self, client: &ReplySink) -> Result<Ending> {
        client.send(ReplyEvent::Begin(self.session)).await?;
        client.say(self.text).await?;
        Ok(self.ending)
    }
}
