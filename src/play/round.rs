//! All the replies that one request gets: a single turn or, in a group, one for each speaker.

use super::Dispatcher;
use super::answer::CommandAnswer;
use crate::chat::{Ending, ProviderData, StopReason};
use crate::session::additions;
use crate::turn::{
    Footer, LockedBranch, NoTurn, ReplySink, ResolvedRequest, Result, TurnError, TurnOutcome, TurnQueue,
};
use crate::upstream::UpstreamError;

/// What came of a request's turns.
pub enum RoundOutcome {
    Ended(Ending),
    /// The request names no profile, and belongs to no Session.
    NoSession(Box<ResolvedRequest>),
    /// The request holds no message of the story.
    NoMessage(Box<ResolvedRequest>, Box<LockedBranch>),
}

/// What a round has come to so far.
#[derive(Default)]
struct Round {
    /// The last reply's, with the usage of all. None until someone has spoken.
    ending: Option<Ending>,
    footer: Footer,
}

impl Dispatcher {
    /// Plays a request's turns. All of them are stored before the client is sent their footer.
    ///
    /// When a later speaker of a group fails, the earlier parts stand and the footer says so.
    pub(super) async fn play_round(&self, mut queue: TurnQueue, client: &ReplySink) -> Result<RoundOutcome> {
        let mut round = Round::default();
        let mut silence = UpstreamError::Empty;
        loop {
            match self.turns.play(&mut queue, client).await {
                Ok(TurnOutcome::Played { ending, footer }) => {
                    // The client has to answer a call to a tool before anyone can go on.
                    let is_waiting = ending.reason == StopReason::ToolCalls;
                    round.add(ending, *footer);
                    if is_waiting {
                        break;
                    }
                }
                Ok(TurnOutcome::NoTurn(NoTurn::Finished)) => break,
                Ok(TurnOutcome::NoTurn(NoTurn::NoSession(request))) => return Ok(RoundOutcome::NoSession(request)),
                Ok(TurnOutcome::NoTurn(NoTurn::NoMessage(request, locked))) => {
                    return Ok(RoundOutcome::NoMessage(request, locked));
                }
                Ok(TurnOutcome::NoTurn(NoTurn::NoSpeaker(locked))) => {
                    let answer = Box::pin(CommandAnswer::of_silence(*locked, queue.source)).await?;
                    return Ok(RoundOutcome::Ended(answer.send(client).await?));
                }
                Err(error) => match (queue.speaker(), error) {
                    (Some(speaker), TurnError::Upstream(cause @ (UpstreamError::Empty | UpstreamError::OutOfTurn))) => {
                        silence = cause;
                        round.remark(format!("{} had nothing to say", additions::plain(speaker)));
                    }
                    (Some(speaker), error) if round.ending.is_some() && !matches!(error, TurnError::ClientGone) => {
                        round.fail(speaker, &error);
                        break;
                    }
                    (_, error) => return Err(error),
                },
            }
        }
        let ending = round.ending.ok_or(silence)?;
        client.say(round.footer.to_string()).await?;
        Ok(RoundOutcome::Ended(ending))
    }
}

impl Round {
    fn add(&mut self, mut ending: Ending, footer: Footer) {
        if let Some(earlier) = &self.ending {
            ending.usage += earlier.usage;
            // The provider's own report is of one call alone.
            ending.reported = ProviderData::default();
        }
        self.ending = Some(ending);
        self.footer.follow_with(footer);
    }

    fn remark(&mut self, text: String) {
        self.footer.notices.push(text);
    }

    fn fail(&mut self, speaker: &str, error: &TurnError) {
        tracing::warn!("a later speaker of a group failed, so the round ended early");
        let name = additions::plain(speaker);
        self.remark(format!(
            "{name} could not answer: {}; `/rp next {name}` asks again",
            additions::plain(&error.to_string())
        ));
    }
}
