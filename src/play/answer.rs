//! A command's answer, and storing what the command did.

use super::command_reply::CommandReply;
use crate::chat::{Ending, Message, ReplyEvent, SessionId, Usage};
use crate::content::Role;
use crate::live::{OpenSession, TurnSource};
use crate::session::Notice;
use crate::session::fingerprint::fingerprint;
use crate::turn::{LockedBranch, ReplySink, Result, with_mark};
use crate::upstream::UpstreamError;
use crate::words::Phrase;

/// An answer that is ready to be sent. Whatever its command did is stored.
pub struct CommandAnswer {
    text: String,
    session: Option<SessionId>,
    ending: Ending,
}

impl CommandAnswer {
    /// Stores the branch as the Session's head, and makes the answer lead back to it.
    pub async fn conclude(locked: LockedBranch, reply: CommandReply, source: TurnSource) -> Result<Self> {
        let language = locked.language();
        let LockedBranch { mut branch, lock, options } = locked;
        let words = reply.words(language);
        if !reply.is_change && !branch.session.is_stored() {
            return Ok(Self::free(words, None));
        }
        let mut footer = reply.footer;
        footer.notices.extend(options.notices);
        let mut text = format!("{}{}", words.trim_end(), footer.words(language));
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
        let notice =
            if members.iter().all(|member| member.is_muted) { Notice::EveryoneMuted } else { Notice::NobodyDue };
        client.note_notices(std::slice::from_ref(&notice));
        let reply = match locked.options.preface.trim_end() {
            "" => CommandReply::change(notice),
            preface => CommandReply::change(Phrase::verbatim(preface)).then(notice),
        };
        Self::conclude(locked, reply, source).await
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
