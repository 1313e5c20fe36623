//! A saved chat as a branch. What its file says of the state counts, and only the rest is worked out.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::saved_story::{restore_edits, restore_saves, restore_settings};
use crate::chat::{
    AmendedBy, Change, Chapter, Message, Node, NodeOrigin, Scope, State, StateRef, Variables, WrittenLore,
};
use crate::content::{Cast, Object, Role, Swipe, Transcript, TranscriptMessage};
use crate::library::Library;
use crate::live::{Branch, ClientView, Engine, OpenSession, Result, SessionError, TurnSource};
use crate::recall::{ChapterTask, WrittenChapter};
use crate::session::fingerprint::fingerprint;
use crate::session::saved::{SavedEffects, SavedStory};
use crate::session::{Notice, PathNode};
use crate::state::{Settlement, fit_to_tracker};
use crate::store::Store;
use crate::text::without_reasoning;
use crate::words::phrase;

/// What MVU keeps beside `stat_data`, in a form of its own or derived from it.
const FOREIGN_VARIABLES: [&str; 4] = ["schema", "display_data", "delta_data", "initialized_lorebooks"];
/// The most memory that a chat's changes to its state can take. They are all held until the Session is stored.
const MAX_CHANGES_BYTES: usize = 512 << 20;

/// One version of a line, and the state after it.
struct LineVersion {
    node: Node,
    state: State,
}

/// The member of a message scope that shows it to hold a game's state.
#[derive(Deserialize)]
struct StateMarker {
    stat_data: Option<IgnoredAny>,
}

/// Adds a chat's lines to a new Session. Returns what the player has to be told of it.
pub async fn import(
    branch: &mut Branch,
    transcript: &Transcript,
    library: &Library,
    engine: &Engine,
) -> Result<Vec<Notice>> {
    let saved = engine
        .compute(|| SavedStory::read(transcript))
        .await
        .map_err(|_| SessionError::BadRequest(phrase!("story-chat-header-damaged")))?;
    let mut notices = restore_settings(branch, &saved, transcript, library).await?;
    branch.catch_up(engine).await?;
    notices.extend(restore_edits(branch, saved.edits, &transcript.character_name).await?);

    let lines = &transcript.messages;
    let last_saved = engine.compute(|| lines.iter().rposition(|line| has_saved_state(&line.chosen))).await;
    let entries = lines.iter().enumerate().map(|(index, line)| {
        let is_unknown = Some(index) > last_saved || has_macros(&line.chosen.text);
        let needs_settling = is_unknown && !line.hidden && line.chosen.own.is_none();
        (line, needs_settling.then(|| Message::new(line.role, line.chosen.text.as_str())))
    });
    let mut room = MAX_CHANGES_BYTES;
    branch.push_in_order(entries, |branch, line, settled| push_line(branch, line, settled, &mut room), engine).await?;
    let is_hidden = |line: &TranscriptMessage| line.hidden && SavedEffects::of_line(line).is_hidden;
    let hidden = branch.path.iter().zip(lines).filter(|(_, line)| is_hidden(line)).map(|(step, _)| step.node.id);
    let hidden: Vec<_> = hidden.collect();
    if !hidden.is_empty() {
        branch.hide(hidden);
    }
    engine.compute(|| restore_saves(branch, transcript)).await;
    let mut state = with_header(branch.state.clone(), transcript);
    fit_to_tracker(branch.cast.game(), &mut state);
    branch.amend(AmendedBy::Import, state)?;
    Ok(notices)
}

/// Adds each version of a line below the tip, in the file's order, and goes on from the chosen one.
fn push_line(
    branch: &mut Branch,
    line: &TranscriptMessage,
    settled: Option<Settlement>,
    room: &mut usize,
) -> Result<()> {
    let state = settled.as_ref().map_or(&branch.state, |settled| &settled.state).clone();
    let mut chosen = version(branch, line, &line.chosen, state)?;
    // The program that saved the text has applied the rules for stored text already.
    if let Some(settled) = settled.filter(|_| has_macros(&line.chosen.text)) {
        chosen.node.message.text = settled.text.into();
    }
    let push_swipes = |branch: &mut Branch, swipes: &[Swipe], room: &mut usize| -> Result<()> {
        for swipe in swipes {
            let other = version(branch, line, swipe, branch.state.clone())?;
            push_aside(branch, other, room)?;
        }
        Ok(())
    };
    push_swipes(branch, &line.swipes_before, room)?;
    let state = chosen.state.clone();
    let step = push_aside(branch, chosen, room)?;
    push_swipes(branch, &line.swipes_after, room)?;
    branch.at = StateRef::unamended(step.outline.id);
    branch.path.push(step);
    branch.state = state;
    Ok(())
}

/// Adds a version below the tip, which stays the tip, and returns its node. Its changes are taken from `room`.
fn push_aside(branch: &mut Branch, LineVersion { node, state }: LineVersion, room: &mut usize) -> Result<PathNode> {
    let parent_at = branch.at;
    let parent_state = branch.state.clone();
    let view = ClientView::new(TurnSource::Client, fingerprint(&node.message));
    branch.push(node, view, state);
    branch.at = parent_at;
    branch.state = parent_state;
    let changes = branch.new_nodes().last().into_iter().flat_map(|new| &new.changes);
    *room = room
        .checked_sub(changes.map(Change::bytes_in_memory).sum())
        .ok_or_else(|| SessionError::TooLarge(phrase!("story-chat-too-large", mib = MAX_CHANGES_BYTES >> 20)))?;
    branch.path.pop().ok_or(SessionError::Damaged)
}

/// Returns who said a line, unless that is the player or the one character of a story.
fn speaker_of(branch: &Branch, line: &TranscriptMessage) -> Option<Arc<str>> {
    let names = &branch.cast.game().vocabulary;
    let Cast { card, roster, .. } = branch.cast.content();
    if let Some(member) = roster.position(&line.speaker).filter(|_| line.role == Role::Assistant) {
        return Some(Arc::clone(&names.members[member]));
    }
    let usual = if line.role == Role::User { [&*names.user; 2] } else { [card.spoken_name(), &card.name] };
    Some(line.speaker.as_str()).filter(|name| !name.is_empty() && !usual.contains(name)).map(Into::into)
}

/// Returns a version that would follow the tip. `state` is the one after it, as far as its file does not say.
fn version(branch: &Branch, line: &TranscriptMessage, swipe: &Swipe, mut state: State) -> Result<LineVersion> {
    let is_reply = line.role == Role::Assistant && !branch.path.is_empty();
    let broken = |_| SessionError::BadRequest(phrase!("story-chat-state-damaged"));
    let effects = SavedEffects::read(swipe).map_err(broken)?;
    // A reply that was exported from here has had its reasoning taken out already.
    let text = if is_reply && effects.is_none() { without_reasoning(&swipe.text) } else { swipe.text.as_str().into() };
    let mut node = Node {
        made_ms: swipe.sent_ms.or(line.sent_ms).unwrap_or_default(),
        origin: if is_reply { NodeOrigin::Imported } else { NodeOrigin::Client },
        message: Message::new(line.role, text),
        speaker: speaker_of(branch, line),
        reasoning: (is_reply && !swipe.reasoning.is_empty()).then(|| swipe.reasoning.as_str().into()),
        hidden: line.hidden && !effects.as_ref().is_some_and(|effects| effects.is_hidden),
        ..Node::default()
    };
    let saved = swipe.variables.as_ref().map(|saved| serde_json::from_str::<Object>(saved.get()));
    let saved = saved.transpose().map_err(broken)?;
    if let Some(effects) = effects {
        let before = if branch.path.is_empty() { &State::default() } else { &state };
        let after = effects.state_after(before).map_err(broken)?;
        state = State { cast: state.cast, ..after };
        Arc::make_mut(&mut state.game).settings_revision = branch.settings.revision();
        if let Some(saved) = saved {
            state.variables.replace(Scope::Message, saved);
        }
        node.lore = effects.lore.into_iter().map(|(piece, text)| WrittenLore { piece, text: text.into() }).collect();
        if let Some(index) = effects.greeting.filter(|_| branch.path.is_empty()) {
            node.origin = NodeOrigin::Greeting(index);
        }
    } else if let Some(saved) = saved {
        let own = saved.into_iter().filter(|(name, _)| !FOREIGN_VARIABLES.contains(&name.as_str()));
        state.variables.edit(Scope::Message).extend(own);
    }
    for scope in Scope::ALL.into_iter().filter(|scope| !state.variables.shares(*scope, &branch.state.variables)) {
        Variables::check_scope(&state.variables[scope])
            .map_err(|cause| SessionError::BadRequest(phrase!("story-chat-variables-refused", cause = cause)))?;
    }
    Ok(LineVersion { node, state })
}

fn with_header(mut state: State, transcript: &Transcript) -> State {
    state.variables.edit(Scope::Chat).extend(transcript.variables.clone());
    if let Some(summary) = &transcript.summary {
        Arc::make_mut(&mut state.layout).summary = Some(summary.as_str().into());
    }
    state
}

fn has_saved_state(swipe: &Swipe) -> bool {
    let marker = swipe.variables.as_ref().and_then(|saved| serde_json::from_str::<StateMarker>(saved.get()).ok());
    marker.is_some_and(|marker| marker.stat_data.is_some())
}

fn has_macros(text: &str) -> bool {
    text.contains("{{")
}

/// Returns the chapters that waited for a cut when a chat was saved. It has been imported as `branch`.
pub fn waiting_chapters(transcript: &Transcript, branch: &Branch) -> Vec<WrittenChapter> {
    let saved = transcript.messages.last().map(SavedEffects::of_line).unwrap_or_default();
    let history = branch.history();
    let written = |Chapter { start, end, text, .. }| {
        (start < end && end <= history.len()).then(|| ChapterTask::Summarize(start..end).to_chapter(&history, text))
    };
    saved.chapters.into_iter().filter_map(written).collect()
}

/// Gives a newly stored Session the chapters that its file brought. They cost it nothing.
pub async fn keep_chapters(session: &OpenSession, chapters: &[WrittenChapter], store: &Store) -> Result<()> {
    for chapter in chapters {
        store.add_chapter(session.id, chapter).await?;
    }
    Ok(())
}
