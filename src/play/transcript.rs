//! A saved chat as a branch. What its file says of the state counts, and only the rest is worked out.

use std::sync::Arc;

use crate::chat::{Chapter, Message, Node, NodeOrigin, STAT_DATA, Scope, State, WrittenLore};
use crate::content::{Cast, Role, Swipe, Transcript, TranscriptMessage};
use crate::live::{Branch, ClientView, Engine, OpenSession, Result, SessionError, TurnSource};
use crate::recall::{ChapterTask, WrittenChapter};
use crate::session::fingerprint::fingerprint;
use crate::session::saved::{SavedEffects, portable};
use crate::store::{CallTotals, Store};
use crate::text::without_reasoning;

/// What MVU keeps beside `stat_data`, in a form of its own or derived from it.
const FOREIGN_VARIABLES: [&str; 4] = ["schema", "display_data", "delta_data", "initialized_lorebooks"];

/// One version of a line, and the state after it.
struct LineVersion {
    node: Node,
    state: State,
}

/// Adds a chat's lines to a new Session.
pub async fn import(branch: &mut Branch, transcript: &Transcript, engine: &Engine) -> Result<()> {
    let lines = &transcript.messages;
    let saved_through = lines.iter().rposition(|line| has_saved_state(&line.chosen)).map_or(0, |last| last + 1);
    let needs_settling = |(index, line): &(usize, &TranscriptMessage)| {
        let is_unknown = *index >= saved_through || has_macros(&line.chosen.text);
        is_unknown && !line.hidden && line.chosen.own.is_none()
    };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let run = lines.iter().enumerate().skip(next).take_while(needs_settling);
        let run: Vec<_> = run.map(|(_, line)| Message::new(line.role, line.chosen.text.as_str())).collect();
        if run.is_empty() {
            let chosen = version(branch, line, &line.chosen, branch.state.clone())?;
            push_line(branch, line, chosen)?;
            next += 1;
            continue;
        }
        for (line, settled) in lines[next..].iter().zip(branch.settle_messages(run.iter().collect(), engine).await?) {
            let state = branch.with_edits(settled.state, settled.edits).await?;
            let mut chosen = version(branch, line, &line.chosen, state)?;
            // The program that saved the text has applied the rules for stored text already.
            if has_macros(&line.chosen.text) {
                chosen.node.message.text = settled.text.into();
            }
            push_line(branch, line, chosen)?;
            next += 1;
        }
    }
    branch.amend("import", with_header(branch.state.clone(), transcript))?;
    Ok(())
}

/// Adds each version of a line below the tip, in the file's order, and goes on from the chosen one.
fn push_line(branch: &mut Branch, line: &TranscriptMessage, chosen: LineVersion) -> Result<()> {
    let parent_at = branch.at;
    let parent_state = branch.state.clone();
    let mut versions = Vec::new();
    for swipe in line.swipes_before.iter().chain(&line.swipes_after) {
        versions.push(version(branch, line, swipe, parent_state.clone())?);
    }
    let state = chosen.state.clone();
    versions.insert(line.swipes_before.len(), chosen);

    let mut steps = Vec::new();
    for LineVersion { node, state } in versions {
        branch.at = parent_at;
        branch.state = parent_state.clone();
        let view = ClientView::new(TurnSource::Client, fingerprint(&node.message));
        branch.push(node, view, state);
        steps.extend(branch.path.pop().map(|step| (step, branch.at)));
    }
    let (step, at) = steps.swap_remove(line.swipes_before.len());
    branch.path.push(step);
    branch.at = at;
    branch.state = state;
    Ok(())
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
    let effects = SavedEffects::read(swipe);
    // A reply that was exported from here has had its reasoning taken out already.
    let text = if is_reply && effects.is_none() { without_reasoning(&swipe.text) } else { swipe.text.as_str().into() };
    let mut node = Node {
        made_ms: swipe.sent_ms.or(line.sent_ms).unwrap_or_default(),
        origin: if is_reply { NodeOrigin::Edited } else { NodeOrigin::Client },
        message: Message::new(line.role, text),
        speaker: speaker_of(branch, line),
        hidden: line.hidden,
        ..Node::default()
    };
    let saved = swipe.variables.clone().unwrap_or_default();
    if let Some(effects) = effects {
        let before = if branch.path.is_empty() { State::default() } else { portable(&state) };
        let after = before.with_changes(&effects.changes).map_err(|_| damaged("its saved state is damaged"))?;
        state = State { cast: state.cast, ..portable(&after) };
        state.variables.replace(Scope::Message, saved);
        node.lore = effects.lore.into_iter().map(|(piece, text)| WrittenLore { piece, text: text.into() }).collect();
        if let Some(index) = effects.greeting.filter(|_| branch.path.is_empty()) {
            node.origin = NodeOrigin::Greeting(index);
        }
    } else if !saved.is_empty() {
        let own = saved.into_iter().filter(|(name, _)| !FOREIGN_VARIABLES.contains(&name.as_str()));
        state.variables.edit(Scope::Message).extend(own);
    }
    state.variables.check().map_err(damaged)?;
    Ok(LineVersion { node, state })
}

fn with_header(mut state: State, transcript: &Transcript) -> State {
    state.variables.edit(Scope::Chat).extend(transcript.variables.clone());
    if let Some(note) = &transcript.note {
        Arc::make_mut(&mut state.settings).note = Some(note.clone());
    }
    if let Some(summary) = &transcript.summary {
        Arc::make_mut(&mut state.layout).summary = Some(summary.as_str().into());
    }
    state
}

fn has_saved_state(swipe: &Swipe) -> bool {
    swipe.variables.as_ref().is_some_and(|variables| variables.contains_key(STAT_DATA))
}

fn has_macros(text: &str) -> bool {
    text.contains("{{")
}

fn damaged(cause: &str) -> SessionError {
    SessionError::BadRequest(format!("that chat cannot be resumed: {cause}; export it again"))
}

/// Returns the chapters that waited for a cut when a chat was saved. It has been imported as `branch`.
pub fn waiting_chapters(transcript: &Transcript, branch: &Branch) -> Vec<WrittenChapter> {
    let saved = transcript.messages.last().and_then(|last| SavedEffects::read(&last.chosen)).unwrap_or_default();
    let history = branch.history();
    let written = |Chapter { start, end, text }| {
        (start < end && end <= history.len()).then(|| ChapterTask::Summarize(start..end).to_chapter(&history, text))
    };
    saved.chapters.into_iter().filter_map(written).collect()
}

/// Gives a newly stored Session the chapters that its file brought. They cost it nothing.
pub async fn keep_chapters(session: &OpenSession, chapters: &[WrittenChapter], store: &Store) -> Result<()> {
    for chapter in chapters {
        store.add_chapter(session.id, Some(chapter), CallTotals::default()).await?;
    }
    Ok(())
}
