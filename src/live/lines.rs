//! A player's lines that say more than their text: the number of a choice, and an action that is rolled for.

use std::sync::Arc;

use super::{Branch, ClientView, Engine, Result, TurnSource};
use crate::ambient;
use crate::chat::{AmendedBy, Dice, Message, Node, NodeId, Roll};
use crate::content::Role;
use crate::session::fingerprint::fingerprint;
use crate::session::{SentMessage, missed_steps};
use crate::state::number_at;
use crate::text::DiceCheck;
use crate::words::Phrase;

const HOUR_MS: i64 = 60 * 60 * 1000;

impl Branch {
    /// Returns the line that a chat client's message stands for, if it is only the number of a choice.
    pub async fn choice_picked_by(&self, sent: &SentMessage) -> Result<Option<Arc<str>>> {
        if sent.role() != Role::User {
            return Ok(None);
        }
        // The choices that the client shows are those from before whatever the stage has played since.
        let missed = missed_steps(&self.path);
        let has_missed_any = !missed.is_empty() && missed.iter().all(|step| step.outline.unseen);
        let game = match self.path[..self.path.len() - missed.len()].last().filter(|_| has_missed_any) {
            Some(shown) => self.session.latest_state(self.identity_of(shown)).await?.game,
            None => Arc::clone(&self.state.game),
        };
        let is_stamped_number =
            |number: &usize| sent.unstamped() == Some(fingerprint(&Message::new(Role::User, (number + 1).to_string())));
        let stamped =
            || (0..game.tracker.choices.len()).find(is_stamped_number).map(|place| &game.tracker.choices[place]);
        Ok(game.tracker.choice_picked_by(&sent.message.text).or_else(stamped).cloned())
    }

    /// Makes a roll. It is the same for as long as the story stands here and no other roll has been counted.
    pub fn roll(&self, check: &DiceCheck) -> std::result::Result<Roll, Phrase> {
        // A first message that is regenerated begins another Session, which must roll the same.
        let of_this_hour = (self.session.record().scope.0 as i64 ^ (ambient::now_ms() / HOUR_MS)) as u32;
        let seed = if self.session.is_stored() { self.state.game.seed } else { of_this_hour };
        let place = self.path.last().map_or(NodeId::ROOT, |last| self.identity_of(last));
        let mut dice = Dice::new(seed, &format!("roll {} {}", place.0, self.state.game.rolls));
        check.roll(&mut dice, &|path| number_at(&self.state, path))
    }

    /// Counts a roll that has no action, so that the next is a new one. Returns its number.
    pub fn count_roll(&mut self, by: AmendedBy) -> Result<u32> {
        let mut state = self.state.clone();
        Arc::make_mut(&mut state.game).rolls += 1;
        self.amend(by, state)?;
        Ok(self.state.game.rolls)
    }

    /// Adds the player's line with its roll, and returns that roll. A line that a client sends again is not added twice.
    pub async fn push_rolled_line(
        &mut self,
        action: &str,
        speaker: Option<Arc<str>>,
        roll: Roll,
        view: ClientView,
        engine: &Engine,
    ) -> Result<Arc<Roll>> {
        let earlier = self.session.tree(|tree| {
            let mut lines = tree.children(self.tip()).filter(|line| !line.unseen && view.source == TurnSource::Client);
            lines.rfind(|line| line.fingerprint == view.fingerprint && line.base == tree.latest(self.tip())).copied()
        });
        if let Some(line) = earlier
            && let Some(roll) = self.session.node(line.id).await?.roll.clone()
        {
            self.path.extend(self.session.nodes(|tree| Vec::from_iter(tree.outline(line.id))).await?);
            self.switch_to(self.session.tree(|tree| tree.latest(line.id))).await?;
            self.pending.expected.push(self.at);
            self.catch_up(engine).await?;
            return Ok(roll);
        }
        let roll = Arc::new(roll);
        let node = Node {
            message: Message::new(Role::User, roll.after(action)),
            speaker,
            roll: Some(Arc::clone(&roll)),
            ..Node::default()
        };
        self.push_messages(&[(node, view)], engine).await?;
        Ok(roll)
    }
}
