//! A first turn with an author's own state and reply. Nothing is stored, and no model is called.

use std::sync::Arc;

use crate::ambient;
use crate::assemble::{Assembly, Rehearsal, TaggedText};
use crate::cast::LoadedCast;
use crate::chat::{Node, PieceError, STAT_DATA, Scope, State, Variables};
use crate::content::{Object, Role};
use crate::live::SessionError;
use crate::reply::{ReplyContext, ReplyReader};
use crate::sandbox::Sandbox;
use crate::state::{EarlierHalf, ManualEditError, MessageKind, TrackedReply, conform_by_hand};
use crate::turn::TurnError;
use crate::words::{Phrase, Worded, phrase};

/// What to play after the first greeting.
pub struct SampleTurn<'a> {
    /// The game's state to begin with, in place of the initial one.
    pub state: Option<Object>,
    pub line: &'a str,
    /// Empty if the turn is to end with its prompt.
    pub reply: &'a str,
}

/// What came of a sample turn.
pub struct SampleOutcome {
    pub assembly: Assembly,
    /// Those of every step.
    pub problems: Vec<PieceError>,
    pub before: State,
    pub after: State,
    /// Why parts of the reply's update were not applied.
    pub refusals: Vec<Phrase>,
    /// The story up to the character's last message.
    pub shown_history: Vec<Arc<Node>>,
    /// The state that this message leads to.
    pub shown_state: State,
}

impl SampleTurn<'_> {
    /// Plays the turn as a story would. Fails if the card's schema refuses the state.
    pub fn play(self, cast: &LoadedCast, sandbox: &Sandbox) -> Result<SampleOutcome, TurnError> {
        let mut story = Rehearsal::open(&cast.compiled, sandbox, ambient::moment()).map_err(SessionError::from)?;
        story.greet(0).map_err(SessionError::from)?;
        if let Some(data) = self.state {
            story.state = with_game_state(&story, data, cast, sandbox)?;
        }
        let before = story.state.clone();
        let mut shown = (story.history.clone(), before.clone());
        story.add(self.line, MessageKind::Message(Role::User)).map_err(SessionError::from)?;
        let assembly = story.prompt()?;
        let mut refusals = Vec::new();
        if !self.reply.trim().is_empty() {
            let names = &cast.game().vocabulary;
            let mut reader = ReplyReader::new(ReplyContext {
                game: cast.game(),
                tags: Arc::clone(cast.held_tags(&story.state)),
                tagged: TaggedText::of(&assembly.prompt, &cast.compiled),
                scene: story.scene(),
                state: &story.state,
                speaker: &names.character,
                others: &[&names.user],
                earlier: "",
            });
            reader.push(self.reply);
            let reading = reader.finish();
            let tracked = TrackedReply::default();
            let kind = MessageKind::Reply { macro_writes: &reading.macro_writes, earlier: EarlierHalf::None, tracked };
            let update = story.add(&reading.story, kind).map_err(SessionError::from)?;
            refusals.extend(update.refusals.iter().map(Worded::phrase));
            refusals.extend(update.is_cut_off.then(|| phrase!("trial-update-cut-off")));
            shown = (story.history.clone(), story.state.clone());
        }
        // The refusals are told apart.
        story.problems.retain(|problem| problem.piece.parts() != ("state", "update"));
        let (shown_history, shown_state) = shown;
        Ok(SampleOutcome {
            assembly,
            problems: story.problems,
            before,
            after: story.state,
            refusals,
            shown_history,
            shown_state,
        })
    }
}

fn with_game_state(
    story: &Rehearsal,
    data: Object,
    cast: &LoadedCast,
    sandbox: &Sandbox,
) -> Result<State, SessionError> {
    let mut state = story.state.clone();
    state.variables.edit(Scope::Message).insert(STAT_DATA.into(), data.into());
    Variables::check_scope(&state.variables[Scope::Message])
        .map_err(|problem| SessionError::TooLarge(problem.phrase()))?;
    match conform_by_hand(cast.game(), sandbox, story.scene(), &mut state) {
        Err(ManualEditError::Refused(reason)) => {
            Err(SessionError::BadRequest(phrase!("trial-state-refused", reason = reason)))
        }
        other => Ok(other.map(|()| state)?),
    }
}
