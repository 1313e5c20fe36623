//! All the replies that one request gets: a single turn or, in a group, one for each speaker.

use std::sync::Arc;

use super::commands::Answer;
use super::engine::Admission;
use super::footer::Footer;
use super::locate::{Asked, Placed};
use super::sessions::Venue;
use super::{Branch, ReplySink, Result, TurnError, Turns};
use crate::ambient;
use crate::chat::{Dice, Ending, Node, NodeId, Sealed, SessionId, StopReason};
use crate::content::Role;
use crate::session::parts::{PART_BREAK, label};
use crate::session::{additions, choose_speakers};
use crate::upstream::UpstreamError;
use crate::upstream::route::Route;

/// What a group's round has come to so far.
#[derive(Default)]
struct Round {
    /// The last part's, with the usage of all. None until someone has spoken.
    ending: Option<Ending>,
    footer: Footer,
}

impl Turns {
    /// Answers a request where it was placed. All of it is stored before the client is sent its footer.
    pub(super) async fn play_round(
        &self,
        placed: Placed,
        venue: Venue,
        route: Route,
        admission: Admission,
        client: &ReplySink,
    ) -> Result<Ending> {
        if placed.branch.cast.content().is_group() {
            return Box::pin(self.play_group(placed, venue, route, admission, client)).await;
        }
        let located = Box::pin(placed.claim(venue, route, Some(admission))).await?;
        let (ending, footer) = self.play(located, client).await?;
        client.say(footer.to_string()).await?;
        Ok(ending)
    }

    /// When a later speaker fails, the earlier parts stand and the footer says so.
    async fn play_group(
        &self,
        mut placed: Placed,
        venue: Venue,
        route: Route,
        admission: Admission,
        client: &ReplySink,
    ) -> Result<Ending> {
        let speakers = placed.asked.speakers.take().unwrap_or_else(|| speakers_at_tip(&placed));
        if speakers.is_empty() {
            return Answer::of_silence(placed, venue).await?.send(client).await;
        }
        let session = placed.branch.session.id;
        let first = placed.asked.clone();
        let mut tip = placed.branch.tip();
        let mut unstored = Some(placed.branch.clone()).filter(|branch| !branch.session.is_stored());
        let mut opening = Some((placed, admission));
        let mut round = Round::default();
        let mut silence = UpstreamError::Empty;
        for speaker in &speakers {
            let (mut placed, admission) = match opening.take() {
                Some((placed, admission)) => (placed, Some(admission)),
                None => (self.place_part(session, tip, unstored.clone(), first.for_next_part()).await?, None),
            };
            placed.branch.hand_to(Some(speaker)).await?;
            if placed.asked.continued.is_none() {
                placed.asked.label =
                    format!("{}{}", if round.ending.is_some() { PART_BREAK } else { "" }, label(speaker));
            }
            let located = placed.claim(venue, route.clone(), admission).await?;
            let reply = located.claim.id;
            match self.play(located, client).await {
                Ok((ending, footer)) => {
                    tip = reply;
                    unstored = None;
                    // The client has to answer a call to a tool before anyone can go on.
                    let is_waiting = ending.reason == StopReason::ToolCalls;
                    round.add(ending, footer);
                    if is_waiting {
                        break;
                    }
                }
                Err(TurnError::Upstream(cause @ (UpstreamError::Empty | UpstreamError::OutOfTurn))) => {
                    silence = cause;
                    round.remark(format!("{} had nothing to say", additions::plain(speaker)))
                }
                Err(error) if round.ending.is_none() || matches!(error, TurnError::ClientGone) => return Err(error),
                Err(error) => {
                    round.fail(speaker, &error);
                    break;
                }
            }
        }
        let ending = round.ending.ok_or(silence)?;
        client.say(round.footer.to_string()).await?;
        Ok(ending)
    }

    /// Locks the Session for one more part after `tip`. A Session with no reply yet is only in `unstored`.
    async fn place_part(
        &self,
        session: SessionId,
        tip: NodeId,
        unstored: Option<Branch>,
        asked: Asked,
    ) -> Result<Placed> {
        if let Some(branch) = unstored {
            return Ok(Placed { lock: branch.session.clone().lock_new().await, branch, asked });
        }
        let lock = self.sessions.lock(session).await?;
        Ok(Placed { branch: Branch::at(&lock.session, tip).await?, lock, asked })
    }
}

impl Round {
    fn add(&mut self, mut ending: Ending, footer: Footer) {
        if let Some(earlier) = &self.ending {
            ending.usage += earlier.usage;
            // The provider's own report is of one call alone.
            ending.reported = Sealed::default();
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

/// Who is to speak at a branch's tip: whoever was interrupted there, or else those whom the group's order picks.
fn speakers_at_tip(Placed { branch, asked, .. }: &Placed) -> Vec<Arc<str>> {
    let mut history = branch.history();
    if asked.continued.is_some() || history.last().is_some_and(|last| last.message.role == Role::Tool) {
        let last_reply = history.iter().rfind(|node| node.message.role == Role::Assistant);
        let speaker =
            last_reply.and_then(|reply| reply.speaker.as_ref()).or(branch.cast.game().vocabulary.members.first());
        return Vec::from_iter(speaker.cloned());
    }
    let line = history.pop_if(|last| last.message.role == Role::User);
    speakers_after(branch, &history, line.as_ref().map_or("", |line| &line.message.text))
}

/// Those whom the group's order picks to answer `line`.
pub(super) fn speakers_after(branch: &Branch, history: &[Arc<Node>], line: &str) -> Vec<Arc<str>> {
    let cast = branch.cast.content();
    let mut dice = Dice::new(ambient::moment().seed, "speakers");
    let chosen = choose_speakers(&cast.troupe, cast.settings.group, history, line, &mut dice);
    chosen.into_iter().map(|index| Arc::clone(&branch.cast.game().vocabulary.members[index])).collect()
}
