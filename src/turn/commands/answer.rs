//! A command's answer, and storing what the command did.

use crate::chat::{Ending, Message, ReplyEvent, SessionId, Usage};
use crate::content::Role;
use crate::session::additions::{self, MarkKind};
use crate::session::fingerprint::fingerprint;
use crate::turn::footer::Footer;
use crate::turn::locate::Placed;
use crate::turn::sessions::Venue;
use crate::turn::{OpenSession, ReplySink, Result};
use crate::upstream::UpstreamError;

/// What a command has to say.
pub struct Said {
    text: String,
    footer: Footer,
    mark: MarkKind,
    /// Whether it is worth a Session if there is none yet.
    needs_session: bool,
}

/// An answer that is ready to be sent. Whatever its command did is stored.
pub struct Answer {
    text: String,
    session: Option<SessionId>,
    ending: Ending,
}

impl Said {
    /// The answer of a command that has changed nothing.
    pub fn report(text: impl Into<String>) -> Self {
        Self { text: text.into(), footer: Footer::default(), mark: MarkKind::Answer, needs_session: false }
    }

    /// The answer of a command whose work has to be stored.
    pub fn change(text: impl Into<String>) -> Self {
        Self::marked(text, MarkKind::Answer)
    }

    /// The same, for an answer that says more of the history than where the command was given.
    pub fn marked(text: impl Into<String>, mark: MarkKind) -> Self {
        Self { text: text.into(), footer: Footer::default(), mark, needs_session: true }
    }

    /// This answer, which shows a message of the story, with what goes below that.
    pub fn with_footer(self, footer: Footer) -> Self {
        Self { footer, ..self }
    }
}

impl Answer {
    /// Stores the branch as the Session's head, and makes the answer lead back to it.
    pub(super) async fn conclude(placed: Placed, said: Said, venue: Venue) -> Result<Self> {
        let Placed { mut branch, lock, asked } = placed;
        if !said.needs_session && !branch.session.is_stored() {
            return Ok(Self::free(said.text, None));
        }
        let mut footer = said.footer;
        footer.notices.extend(asked.notices);
        let mut text = format!("{}{footer}", said.text.trim_end());
        if venue == Venue::Client {
            text = branch.marked(&text, said.mark, branch.tip());
            if !branch.cast.content().settings.marks {
                let shown = fingerprint(&Message::new(Role::Assistant, text.as_str()));
                branch.pending.lookups.push((branch.tip(), branch.session.record().scope.answer(shown)));
            }
        }
        branch.select();
        branch.commit(&lock).await?;
        Ok(Self::free(text, Some(branch.session.id)))
    }

    /// Stores a line that no member of a group is due to answer, and says how to call one.
    pub(in crate::turn) async fn of_silence(placed: Placed, venue: Venue) -> Result<Self> {
        let members = &placed.branch.cast.content().troupe.members;
        let advice = if members.iter().all(|member| member.is_muted) {
            "everyone is muted; `/rp next NAME` calls a member, and `/rp unmute NAME` lets one speak again"
        } else {
            "nobody is due to speak; `/rp next NAME` calls a member"
        };
        let text = format!("{}{}", placed.asked.preface, additions::notice(advice).trim_start());
        Self::conclude(placed, Said::change(text), venue).await
    }

    /// A draft of the player's line. It has no mark, so that it can be copied as it is.
    pub(super) fn of_draft(session: &OpenSession, text: &str, ending: Ending) -> Result<Self> {
        if text.is_empty() {
            return Err(UpstreamError::Empty.into());
        }
        Ok(Self { text: text.into(), session: session.is_stored().then_some(session.id), ending })
    }

    fn free(text: String, session: Option<SessionId>) -> Self {
        let usage = Usage { prompt_tokens: Some(0), completion_tokens: Some(0), ..Usage::default() };
        Self { text, session, ending: Ending { usage, ..Ending::default() } }
    }

    /// Sends the text, and gives how it ends.
    pub async fn send(self, client: &ReplySink) -> Result<Ending> {
        client.send(ReplyEvent::Begin(self.session)).await?;
        client.say(self.text).await?;
        Ok(self.ending)
    }
}
