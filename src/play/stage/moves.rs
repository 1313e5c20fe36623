//! The moves of the stage, and what each does to a branch.

use std::sync::Arc;

use crate::chat::{Instruction, Message, Node, NodeId};
use crate::content::Role;
use crate::live::{Branch, ClientView, Missing, Result, SessionError, TurnSource};
use crate::play::Dispatcher;
use crate::session::fingerprint::fingerprint;
use crate::session::{PathNode, instruction_of, last_round};
use crate::turn::ReplyOptions;
use crate::words::phrase;

/// Something that the player, or a card's interface, does on the stage.
pub enum StageMove {
    /// Adds a message, and asks for no reply.
    Say(Message),
    /// Has the model answer the last message.
    Answer,
    /// Has the model go on with the story, with no new line from the player.
    GoOn,
    Regenerate,
    /// Takes back a part of a group's last round and those after it, and has the same members speak again.
    RegenerateFrom(NodeId),
    Continue,
    /// Puts another of the last reply's swipes in its place.
    Swipe(NodeId),
    /// Deletes the last message, and what it did to the state. It is named, since another may have come meanwhile.
    TakeBack(NodeId),
    /// Goes on from any message of the Session. What was played stays in the tree.
    GoTo(NodeId),
    /// Begins the story again from a greeting, counted from 0. What was played stays in the tree.
    ChooseGreeting(usize),
    /// Opens a story that has never had a message, such as one that a command began, with the first greeting.
    Greet,
}

impl StageMove {
    /// Returns whether a reply follows it.
    pub(super) fn calls_model(&self) -> bool {
        match self {
            Self::Answer | Self::GoOn | Self::Regenerate | Self::RegenerateFrom(_) | Self::Continue => true,
            Self::Say(_)
            | Self::Swipe(_)
            | Self::TakeBack(_)
            | Self::GoTo(_)
            | Self::ChooseGreeting(_)
            | Self::Greet => false,
        }
    }
}

impl Dispatcher {
    /// Adds to the branch what the move adds, and says what the model is to be asked for.
    pub(super) async fn arrange(
        &self,
        chosen: StageMove,
        branch: &mut Branch,
        options: &mut ReplyOptions,
    ) -> Result<()> {
        let last = branch.story().pop();
        match chosen {
            StageMove::Say(message) => self.add_unseen(branch, message).await?,
            StageMove::Answer if last.as_ref().is_none_or(|last| last.outline.role == Role::Assistant) => {
                return Err(SessionError::BadRequest(phrase!("story-nothing-to-answer")));
            }
            StageMove::Answer => {}
            StageMove::GoOn => options.instruction = Some(Instruction::GoOn),
            StageMove::Regenerate => make_way(&[last_reply(last)?], branch, options).await?,
            StageMove::RegenerateFrom(node) => {
                let story = branch.story();
                let round = last_round(&story);
                let first = round.iter().position(|part| part.node.id == node);
                let first = first.ok_or_else(|| SessionError::BadRequest(phrase!("stage-not-in-last-round")))?;
                make_way(&round[first..], branch, options).await?;
            }
            StageMove::Continue => {
                let reply = last.filter(|last| last.outline.role == Role::Assistant).ok_or_else(no_reply)?;
                branch.check_continuable(reply.node.id)?;
                if !reply.outline.unseen || branch.tip() != reply.outline.id {
                    branch.put_in_place(&reply, &reply).await?;
                }
                options.continued = Some(reply.node.message.text.to_arc());
            }
            StageMove::Swipe(node) => branch.swipe(&last_reply(last)?, node).await?,
            StageMove::TakeBack(node) => {
                let moved_on = SessionError::BadRequest(phrase!("story-no-longer-last"));
                branch.retract(&last.filter(|last| last.node.id == node).ok_or(moved_on)?).await?;
            }
            StageMove::GoTo(node) => {
                let point = branch.session.tree(|tree| tree.outline(node).map(|_| tree.latest(node)));
                let point = point.ok_or(SessionError::NotFound(Missing::Message))?;
                branch.go_to(point, ClientView::without_message(TurnSource::Stage)).await?;
            }
            StageMove::Greet => drop(branch.greet(TurnSource::Stage, &self.engine).await?),
            StageMove::ChooseGreeting(index) => {
                self.choose_greeting(branch, index).await?;
                branch.restore_greeting_edits().await?;
            }
        }
        Ok(())
    }

    /// Adds a message that the chat client does not see. A number may stand for one of the suggested lines.
    pub(super) async fn add_unseen(&self, branch: &mut Branch, mut message: Message) -> Result<()> {
        if message.role == Role::User {
            branch.greet(TurnSource::Stage, &self.engine).await?;
            if let Some(line) = branch.state.game.tracker.choice_picked_by(&message.text) {
                message.text = Arc::clone(line).into();
            }
        }
        let view = ClientView::new(TurnSource::Stage, fingerprint(&message));
        branch.push_messages(&[(Node { message, ..Node::default() }, view)], &self.engine).await
    }

    /// Begins the story again from a greeting, counted from 0.
    pub(in crate::play) async fn choose_greeting(&self, branch: &mut Branch, index: usize) -> Result<()> {
        if index >= branch.cast.content().greeting_count() {
            return Err(SessionError::NotFound(Missing::Greeting));
        }
        branch.reset_state().await?;
        branch.open_with(index, TurnSource::Stage, &self.engine).await.map(drop)
    }
}

/// Takes back the story's last replies, and asks for new ones from their speakers.
async fn make_way(replies: &[PathNode], branch: &mut Branch, options: &mut ReplyOptions) -> Result<()> {
    let first = replies.first().ok_or_else(no_reply)?;
    options.instruction = instruction_of(first).cloned();
    options.speakers = replies.iter().map(|reply| reply.node.speaker.clone()).collect();
    branch.retract(first).await
}

fn no_reply() -> SessionError {
    SessionError::BadRequest(phrase!("story-last-is-no-reply"))
}

fn last_reply(last: Option<PathNode>) -> Result<PathNode> {
    let is_reply = |last: &PathNode| last.outline.role == Role::Assistant && !last.outline.origin.is_greeting();
    last.filter(is_reply).ok_or_else(no_reply)
}
