//! All the replies that one request gets: a single turn or, in a group, one for each speaker.

use super::Dispatcher;
use super::answer::CommandAnswer;
use super::mistyped::check_plain_model;
use crate::chat::{Ending, ProviderData, StopReason};
use crate::session::{LocalCommand, Notice};
use crate::turn::{Footer, NoTurn, ReplySink, Result, TurnError, TurnOutcome, TurnQueue};
use crate::upstream::UpstreamError;
use crate::words::Worded;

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
    pub(super) async fn play_round(&self, mut queue: TurnQueue, client: &ReplySink) -> Result<Ending> {
        let mut round = Round::default();
        let mut silence = UpstreamError::Empty;
        while let Some(start) = Box::pin(queue.next_start(&self.sessions)).await? {
            match self.turns.play(start, &mut queue, client).await {
                Ok(TurnOutcome::Played(ending, footer)) => {
                    // The client has to answer a call to a tool before anyone can go on.
                    let is_waiting = ending.reason == StopReason::ToolCalls;
                    round.add(ending, *footer);
                    if is_waiting {
                        break;
                    }
                }
                Ok(TurnOutcome::NoTurn(NoTurn::UnknownName(resolved))) => {
                    // A call with no card holds no admission.
                    drop(queue);
                    Box::pin(self.check_not_only_given(&resolved)).await?;
                    Box::pin(check_plain_model(&resolved, &self.upstreams)).await?;
                    return Box::pin(self.call_without_card(&resolved, client)).await;
                }
                Ok(TurnOutcome::NoTurn(NoTurn::EmptyHistory(resolved, locked))) => {
                    let start = LocalCommand::Start(String::new());
                    return Box::pin(self.answer_locally(start, *locked, &resolved, client)).await?.send(client).await;
                }
                Ok(TurnOutcome::NoTurn(NoTurn::NobodyDue(locked))) => {
                    return Box::pin(CommandAnswer::of_silence(*locked, queue.source, client))
                        .await?
                        .send(client)
                        .await;
                }
                Err(error) => match (queue.speaker(), error) {
                    (Some(speaker), TurnError::Upstream(cause @ (UpstreamError::Empty | UpstreamError::OutOfTurn))) => {
                        silence = cause;
                        round.footer.notices.push(Notice::SpeakerSilent { speaker: speaker.into() });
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
        client.note_notices(&round.footer.notices);
        client.say(round.footer.words(queue.language())).await?;
        Ok(ending)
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

    fn fail(&mut self, speaker: &str, error: &TurnError) {
        tracing::warn!("a later speaker of a group failed, so the round ended early");
        self.footer.notices.push(Notice::SpeakerFailed { speaker: speaker.into(), cause: error.phrase() });
    }
}
