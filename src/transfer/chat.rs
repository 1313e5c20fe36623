//! A branch as a saved chat, written a piece at a time.

use std::collections::{HashMap, VecDeque};

use serde_json::json;

use super::credentials::{StateCleaner, without_credentials};
use super::snapshots::SnapshotBudget;
use crate::chat::{Chapter, Node, NodeId, Scope, State, StateRef, StorySettings, raw_json};
use crate::content::{Role, Swipe, Tracker, Transcript, TranscriptMessage};
use crate::import::{LineForm, write_header, write_line};
use crate::live::{Branch, Engine, Result, StateWalk};
use crate::memory::MemoryReport;
use crate::session::saved::{SavedEffects, SavedStory};
use crate::session::{PathNode, standing_upwards};
use crate::store::Store;

/// A piece ends with the line that brings it to this size.
const PIECE_BYTES: usize = 64 << 10;
/// A story with more text than this has none of it twice, so that its file stays small enough to import.
const REPEATED_TEXT_BYTES: usize = 4 << 20;

/// The story of a branch on its way to a file, with each reply's other versions as its swipes.
pub struct ChatExport {
    branch: Branch,
    /// All of the chat but its messages.
    header: Transcript,
    lines: VecDeque<PlannedLine>,
    written_lines: usize,
    /// What has been written and not taken yet.
    piece: String,
    states: StateWalk,
    cleaner: Option<StateCleaner>,
    /// The state after the last line that was written.
    before: State,
    budget: SnapshotBudget,
    /// Chapters that wait for a cut are in no state yet, so the last line carries them.
    waiting_chapters: Vec<Chapter>,
    /// The names of the saves, by the message that each was made after.
    saves: HashMap<NodeId, Vec<String>>,
    repeats_lone_swipes: bool,
    /// The stem of each card's file, by its id, where that is not its link name.
    card_stems: HashMap<String, String>,
}

/// What a chat's file is for.
#[derive(Clone, Copy)]
pub enum ChatForm<'a> {
    Alone,
    /// It has no credentials, and names cards by the `stems` of their files there, which are given by library id.
    InArchive {
        stems: &'a HashMap<String, String>,
        /// What tells it from the branch that was played last, if it is another.
        label: Option<&'a str>,
    },
}

/// A line, with the states as they were when the export began.
struct PlannedLine {
    step: PathNode,
    state: StateRef,
    /// The other versions, oldest first.
    swipes: Vec<(NodeId, StateRef)>,
}

impl ChatExport {
    /// Plans the export, and writes its header. What is played after this is not in the file.
    pub async fn begin(branch: Branch, form: ChatForm<'_>, store: &Store, engine: &Engine) -> Result<Self> {
        let is_for_archive = matches!(form, ChatForm::InArchive { .. });
        let mut card_stems = HashMap::new();
        if let ChatForm::InArchive { stems, .. } = form {
            let named = branch.cast.files().iter().filter_map(|file| stems.get_key_value(&file.id));
            card_stems.extend(named.map(|(id, stem)| (id.clone(), stem.clone())));
        }
        let waiting_chapters = MemoryReport::of(&branch, store).await?.waiting;
        let mut title = store.title(branch.session.id).await?;
        if let ChatForm::InArchive { label, .. } = form {
            title = title.map(|title| labelled_title(&title, label));
        }
        let plan = || {
            let lines = plan_lines(&branch);
            let wanted = lines.iter().flat_map(|line| line.swipes.iter().map(|(_, at)| *at).chain([line.state]));
            let states = StateWalk::through(&branch.session, wanted);
            let header = header(&branch, title, lines.len(), form);
            let text_bytes: usize = lines.iter().map(|line| line.step.node.message.text.len()).sum();
            Self {
                piece: write_header(&header, lines.front().map(|first| first.step.node.made_ms)),
                budget: SnapshotBudget::new(lines.len(), &branch.state),
                repeats_lone_swipes: text_bytes <= REPEATED_TEXT_BYTES,
                card_stems,
                saves: saves_by_message(&branch),
                cleaner: is_for_archive.then(StateCleaner::default),
                written_lines: 0,
                before: State::default(),
                branch,
                header,
                lines,
                states,
                waiting_chapters,
            }
        };
        Ok(engine.compute(plan).await)
    }

    /// Returns the file's next lines, or `None` at its end.
    pub async fn next_piece(&mut self, engine: &Engine) -> Result<Option<String>> {
        while self.piece.len() < PIECE_BYTES
            && let Some(line) = self.lines.pop_front()
        {
            self.write(line, engine).await?;
        }
        Ok(Some(std::mem::take(&mut self.piece)).filter(|piece| !piece.is_empty()))
    }

    async fn state(&mut self, at: StateRef) -> Result<State> {
        let state = self.states.state(at).await?;
        Ok(match &mut self.cleaner {
            Some(cleaner) => cleaner.clean(state),
            None => state,
        })
    }

    /// Adds one line to the piece.
    async fn write(&mut self, PlannedLine { step, state, swipes }: PlannedLine, engine: &Engine) -> Result<()> {
        let after = self.state(state).await?;
        let mut line = engine.compute(|| self.without_swipes(&step, &after)).await;
        for (id, state) in swipes {
            let node = self.branch.session.node(id).await?;
            if is_preview(&node) {
                continue;
            }
            let state = self.state(state).await?;
            let save = || {
                let effects = SavedEffects::of(&node, &self.before, &state, self.budget.for_swipe(&state));
                swipe(&node, &state, &effects)
            };
            let side = if id < step.outline.original() { &mut line.swipes_before } else { &mut line.swipes_after };
            side.push(engine.compute(save).await);
        }
        let form = LineForm { is_last: self.lines.is_empty(), repeats_lone_swipe: self.repeats_lone_swipes };
        self.piece += &engine.compute(|| write_line(&self.header, &line, form)).await;
        self.written_lines += 1;
        self.before = after;
        Ok(())
    }

    /// Returns the next line with only its chosen version, which leads to the state `after`.
    fn without_swipes(&mut self, PathNode { outline, node }: &PathNode, after: &State) -> TranscriptMessage {
        let mut effects = SavedEffects::of(node, &self.before, after, self.budget.for_line(self.written_lines, after));
        effects.is_hidden = self.branch.settings.hidden.contains(&node.id);
        effects.saves =
            self.saves.remove(&self.branch.session.tree(|tree| tree.identity_of(outline))).unwrap_or_default();
        if self.lines.is_empty() {
            effects.chapters = std::mem::take(&mut self.waiting_chapters);
        }
        let card_file = node.speaker.as_ref().and_then(|name| self.branch.cast.card_of(name));
        TranscriptMessage {
            role: outline.role,
            hidden: node.hidden,
            speaker: self.branch.author_of(node).map(ToString::to_string).unwrap_or_default(),
            card_file: card_file
                .map(|file| format!("{}.png", self.card_stems.get(&file.id).unwrap_or(&file.link_name))),
            sent_ms: Some(node.made_ms),
            chosen: swipe(node, after, &effects),
            ..TranscriptMessage::default()
        }
    }
}

/// Returns the title of the chat that holds a story's branch with this label.
pub fn labelled_title(title: &str, label: Option<&str>) -> String {
    label.map_or_else(|| title.into(), |label| format!("{title} ({label})"))
}

/// Returns the lines of a branch's story.
fn plan_lines(branch: &Branch) -> VecDeque<PlannedLine> {
    let latest = |id| branch.session.tree(|tree| tree.latest(id));
    let plan = |step: PathNode| {
        let chosen = step.outline.original();
        let versions = if step.outline.role == Role::Assistant { branch.swipes_of(chosen) } else { Vec::new() };
        let swipes = versions.into_iter().filter(|id| *id != chosen).map(|id| (id, latest(id))).collect();
        PlannedLine { state: latest(step.outline.id), step, swipes }
    };
    let is_told = |step: &PathNode| step.outline.role != Role::Tool && !is_preview(&step.node);
    let mut lines: VecDeque<_> = branch.story().into_iter().filter(is_told).map(plan).collect();
    // What has been left out below the last line may have changed the state.
    if let Some(last) = lines.back_mut() {
        last.state = branch.at;
    }
    lines
}

fn saves_by_message(branch: &Branch) -> HashMap<NodeId, Vec<String>> {
    let mut names: HashMap<_, Vec<_>> = HashMap::new();
    for save in &branch.settings.saves {
        let message = branch
            .session
            .tree(|tree| standing_upwards(tree.upwards(save.node)).next().map(|last| tree.identity_of(last)));
        names.entry(message.unwrap_or_default()).or_default().push(save.name.clone());
    }
    names
}

/// Returns all of a chat of so many lines but its messages.
fn header(branch: &Branch, title: Option<String>, lines: usize, form: ChatForm) -> Transcript {
    let names = &branch.cast.game().vocabulary;
    let StorySettings { pins, choices, locks, chapters, .. } = StorySettings::clone(&branch.settings);
    let mut edits = branch.cast.edits().clone();
    if let ChatForm::InArchive { .. } = form {
        for script in edits.scripts.values_mut().flatten() {
            script.data = without_credentials(std::mem::take(&mut script.data));
        }
    }
    let tracker = Some(branch.cast.game().tracker_in_effect()).filter(|tracker| *tracker != Tracker::Off);
    let story = SavedStory { title, edits, pins, choices, tracker, locks, chapters };
    Transcript {
        user_name: names.user.to_string(),
        character_name: names.character.to_string(),
        variables: branch.state.variables[Scope::Chat].clone(),
        note: branch.settings.note.clone(),
        summary: branch.state.layout.summary.as_deref().map(Into::into),
        setup: branch.cast.chat_setup().clone(),
        own: Some(json!(story)),
        declared_messages: Some(lines),
        messages: Vec::new(),
    }
}

/// Returns one version of a line, which leads to the state `after`.
fn swipe(node: &Node, after: &State, effects: &SavedEffects) -> Swipe {
    Swipe {
        text: node.message.text.to_string(),
        sent_ms: Some(node.made_ms),
        variables: effects.message_scope.is_whole().then(|| raw_json(&after.variables[Scope::Message])),
        own: Some(raw_json(effects)),
        reasoning: node.reasoning.as_deref().unwrap_or_default().into(),
    }
}

/// Returns whether a node shows a prompt, in place of a reply to it.
fn is_preview(node: &Node) -> bool {
    node.hidden && node.turn.is_some()
}
