//! Reading a model's text as it arrives: what the client gets at once, and what is stored in the end.
//!
//! The text passes through a line of small steps, each of which holds back only what it cannot classify yet:
//!
//! ```text
//! reasoning → echoes → speakers → macros → (stored story) → hidden and rewritten blocks → forged embeds → (client)
//! ```
//!
//! No step's result depends on where chunks end, so a streamed reply is the same text as an unstreamed one.

mod echoes;
mod macros;
mod speakers;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::blocks::hidden_blocks;
use super::embeds::EmbedGuard;
use super::filter::{Filter, Segment};
use super::rewriter::BlockRewriter;
use super::{Flow, HeldTags};
use crate::assemble::TaggedText;
use crate::chat::{Change, Delta, State};
use crate::state::Game;
use crate::text::{ReasoningSplitter, Rules, Scene, SplitEvent};
use echoes::EchoFilter;
use macros::ReplyMacros;
use speakers::SpeakerFilter;

/// All that reading a reply depends on.
pub struct ReplyContext<'a> {
    pub game: &'a Game,
    pub tags: Arc<HeldTags>,
    /// What the prompt has in our tags, if the model knows of them.
    pub tagged: Option<TaggedText>,
    pub scene: Scene<'a>,
    /// The state that the reply's macros read, which is the one after assembly.
    pub state: &'a State,
    /// Whose reply this is. Their `Name:` is dropped.
    pub speaker: &'a str,
    /// The player and any other members. The story is cut at the first line that opens with one of their names.
    pub others: &'a [&'a str],
    /// The stored text that this reply continues, or nothing.
    pub earlier: &'a str,
}

/// Reads one reply. It borrows nothing, and keeps only the few messages that macros can read.
pub struct ReplyReader {
    splitter: ReasoningSplitter,
    story: StoryPipeline,
    /// A copy of `story` as it was before the reply, for when all of it turns out to have been reasoning.
    blank_story: Box<StoryPipeline>,
    /// The story as the model wrote it.
    raw: String,
    reasoning: String,
    /// What the client has not been given yet.
    unsent: Delta,
}

/// A reply that has been read to its end.
#[derive(Debug, PartialEq)]
pub struct Reading {
    /// What a stream has still to send.
    pub last: Delta,
    /// The new text to settle and store: no reasoning, macros expanded, update blocks kept.
    pub story: String,
    /// What its macros wrote.
    pub macro_writes: Vec<Change>,
    /// All the reasoning, for a client that does not stream.
    pub reasoning: String,
    /// The client's copy of the story, for a client that does not stream.
    pub shown: String,
    /// Whether it went on to speak for someone else.
    pub was_cut: bool,
}

/// The steps after reasoning, and what has come out of them.
#[derive(Clone)]
struct StoryPipeline {
    echoes: EchoFilter,
    speakers: SpeakerFilter,
    macros: ReplyMacros,
    filter: Filter,
    rewriter: BlockRewriter,
    guard: EmbedGuard,
    tags: Arc<HeldTags>,
    rules: Arc<Rules>,
    /// What was still held at the end of the earlier half, and shown then. It is not to be shown twice.
    shown_already: String,
    stored: String,
    shown: String,
}

impl ReplyReader {
    /// Creates a reader that has seen nothing of the new text.
    pub fn new(context: ReplyContext) -> Self {
        let mut story = StoryPipeline {
            speakers: SpeakerFilter::new(context.speaker, context.others, &context.game.vocabulary, context.earlier),
            macros: ReplyMacros::new(Arc::clone(&context.game.vocabulary), context.scene, context.state),
            echoes: EchoFilter::new(context.tagged.map(Arc::new), context.earlier),
            filter: Filter::new(Arc::clone(&context.tags)),
            rewriter: BlockRewriter::for_reply(),
            guard: EmbedGuard::default(),
            tags: context.tags,
            rules: Arc::clone(&context.game.rules),
            shown_already: String::new(),
            stored: String::new(),
            shown: String::new(),
        };
        if !context.earlier.is_empty() {
            // A continuation may begin inside a hidden block.
            story.show(context.earlier, Flow::More);
            story.shown_already = story.clone().show("", Flow::End);
        }
        Self {
            splitter: ReasoningSplitter::default(),
            blank_story: Box::new(story.clone()),
            story,
            raw: String::new(),
            reasoning: String::new(),
            unsent: Delta::default(),
        }
    }

    /// Returns whether this chunk can set off rules or macros, which may take a while.
    pub fn may_take_long(&self, chunk: &str) -> bool {
        chunk.contains(['>', '}']) || self.story.tags.has_untagged_blocks()
    }

    /// Takes the next chunk of the model's text, and returns the story and reasoning that the client can have now.
    pub fn push(&mut self, chunk: &str) -> Delta {
        let mut splitter = std::mem::take(&mut self.splitter);
        splitter.push(chunk, &mut |event| self.accept(event));
        self.splitter = splitter;
        std::mem::take(&mut self.unsent)
    }

    /// Ends the reply, whether it is whole or was stopped.
    pub fn finish(mut self) -> Reading {
        std::mem::take(&mut self.splitter).finish(&mut |event| self.accept(event));
        let Self { mut story, reasoning, unsent: mut last, .. } = self;
        last.text += &story.push("", Flow::End);
        let was_cut = !story.speakers.cut_text().is_empty();
        if was_cut {
            story.stored.truncate(story.stored.trim_end().len());
        }
        let macro_writes = story.macros.writes();
        Reading { last, macro_writes, story: story.stored, reasoning, shown: story.shown, was_cut }
    }

    fn accept(&mut self, event: SplitEvent) {
        match event {
            SplitEvent::Story(text) => {
                self.raw.push_str(text);
                self.unsent.text += &self.story.push(text, Flow::More);
            }
            SplitEvent::Reasoning(text) => {
                self.reasoning.push_str(text);
                self.unsent.reasoning.push_str(text);
            }
            SplitEvent::LoneClosing(bracket) => {
                // A stream has sent the rest. With the bracket, it can be told from the story when it comes back.
                self.unsent.text += &self.story.push("", Flow::End);
                self.unsent.text.push_str(bracket);
                self.unsent.text.push_str("\n\n");
                self.reasoning = std::mem::take(&mut self.raw);
                self.story = StoryPipeline::clone(&self.blank_story);
            }
            SplitEvent::NeverClosed { story, reasoning_bytes } => {
                self.reasoning.truncate(self.reasoning.len() - reasoning_bytes);
                self.unsent.text += &self.story.push(story, Flow::More);
            }
        }
    }
}

impl StoryPipeline {
    /// Takes more of the story, and returns what the client can have now.
    fn push(&mut self, text: &str, flow: Flow) -> String {
        let mut kept = self.speakers.push(&self.echoes.push(text, flow), flow);
        if flow == Flow::End {
            kept.extend(hidden_blocks(self.speakers.cut_text(), &self.tags));
        }
        let expanded = self.macros.push(&kept, flow);
        self.stored.push_str(&expanded);
        let shown = self.show(&expanded, flow);
        let shown = self.without_repetition(shown);
        self.shown.push_str(&shown);
        shown
    }

    fn show(&mut self, stored: &str, flow: Flow) -> String {
        let mut segments = self.filter.push(stored);
        if flow == Flow::End {
            segments.extend(self.filter.finish());
        }
        let mut shown = String::new();
        for segment in segments {
            shown += &match segment {
                Segment::Prose(text) => text,
                Segment::Block(block) => {
                    self.rewriter.rewrite(&block, &self.tags, &self.rules, &mut self.macros.expander())
                }
            };
        }
        self.guard.push(&shown, flow)
    }

    fn without_repetition(&mut self, mut shown: String) -> String {
        let same = shown.chars().zip(self.shown_already.chars()).take_while(|(new, old)| new == old);
        let repeated: usize = same.map(|(letter, _)| letter.len_utf8()).sum();
        shown.drain(..repeated);
        self.shown_already.drain(..repeated);
        if !shown.is_empty() {
            self.shown_already.clear();
        }
        shown
    }
}
