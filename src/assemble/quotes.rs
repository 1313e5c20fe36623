//! Quoting in the tail the passages that have been cut and match the newest messages.

use std::sync::Arc;

use super::block::{Block, Piece};
use super::history::Line;
use super::{PromptInputs, own_text};
use crate::chat::{NodeId, PieceId, Quote};
use crate::recall::{CUE_MESSAGES, Cuts, Search, shared_words};
use crate::text::Vocabulary;
use crate::words::{Phrase, phrase};

/// What the tags and the sentence around the quotations take.
const FRAME_TOKENS: usize = 24;

/// Returns the passages before the cut that best match the newest messages. With no `budget`, recall is off.
pub(super) fn choose(
    lines: &[Line],
    cuts: Cuts,
    budget: Option<usize>,
    names: &Vocabulary,
    inputs: PromptInputs,
) -> Vec<Quote> {
    let Some(turn_memory) = inputs.memory else { return inputs.record.recollection.quotes.clone() };
    let Some(budget) = budget else { return Vec::new() };
    // What the next cut will take is indexed too, so that it is embedded in time.
    let indexed: Vec<_> = lines[..cuts.next.unwrap_or(cuts.current)].iter().map(|line| &line.text).collect();
    let search = Search {
        cue: &cue(lines),
        messages: inputs.record.cut.min(cuts.current)..cuts.current,
        speaker_of: &|message| lines[message].speaker(names).map(|name| &**name),
        tokens: budget.saturating_sub(FRAME_TOKENS),
    };
    turn_memory.quotes(&indexed, &search)
}

/// Returns the newest messages that say something, newest first.
fn cue(lines: &[Line]) -> Vec<Arc<str>> {
    let spoken = lines.iter().rev().filter(|line| !line.node.message.text.trim().is_empty());
    spoken.take(CUE_MESSAGES).map(|line| line.node.message.text.to_arc()).collect()
}

/// The passages that a prompt quotes.
#[derive(Default)]
pub struct RecalledQuotes {
    passages: Vec<RecalledPassage>,
    cue: Vec<Arc<str>>,
}

struct RecalledPassage {
    quote: Quote,
    node: NodeId,
    speaker: Option<Arc<str>>,
    text: Arc<str>,
}

/// One quoted passage and why it was chosen, for the inspector.
#[derive(Debug)]
pub struct RecallVerdict {
    pub node: NodeId,
    pub speaker: Option<Arc<str>>,
    pub text: Arc<str>,
    /// From 1 for the best match.
    pub rank: usize,
    pub verdict: RecalledBy,
    pub reason: Phrase,
}

/// What made recall choose a passage.
#[derive(Debug, Clone, Copy)]
pub enum RecalledBy {
    /// It shares words with the newest messages.
    Words,
    /// Its embedding is near theirs.
    Meaning,
    /// It stands beside a passage that matched.
    Neighbour,
}

impl RecalledBy {
    /// Returns its stable name, for programs.
    pub fn code(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Meaning => "meaning",
            Self::Neighbour => "neighbour",
        }
    }
}

impl RecalledQuotes {
    /// Looks the quotes up in the history. One that no longer fits its message is passed over.
    pub(super) fn new(quotes: &[Quote], lines: &[Line], names: &Vocabulary) -> Self {
        let look_up = |quote: &Quote| {
            let line = lines.get(quote.message)?;
            let text = line.text.get(quote.bytes.clone())?.into();
            let speaker = line.speaker(names).cloned();
            Some(RecalledPassage { quote: quote.clone(), node: line.node.id, speaker, text })
        };
        Self { passages: quotes.iter().filter_map(look_up).collect(), cue: cue(lines) }
    }

    /// Returns a line for each message, under its speaker's name.
    pub(super) fn to_block(&self) -> Block {
        let of_message = |passages: &[RecalledPassage]| {
            let first = &passages[0];
            let mut text = first.speaker.as_ref().map(|speaker| format!("{speaker}: ")).unwrap_or_default();
            let mut written = first.quote.bytes.start;
            for passage in passages {
                text.push_str(match passage.quote.bytes.start.saturating_sub(written) {
                    0 => "",
                    1 | 2 => " ",
                    _ => " … ",
                });
                text.push_str(&passage.text);
                written = passage.quote.bytes.end;
            }
            Piece::fixed(PieceId::new("recall", first.node.0), text)
        };
        own_text::recalled(self.passages.chunk_by(|left, right| left.node == right.node).map(of_message))
    }

    /// Returns each passage with the reason why it is quoted.
    pub fn explain(&self) -> Vec<RecallVerdict> {
        let explain = |RecalledPassage { quote, node, speaker, text }: &RecalledPassage| {
            let words = shared_words(text, &self.cue);
            let (verdict, reason) = if quote.is_by_meaning {
                (RecalledBy::Meaning, phrase!("verdict-meaning"))
            } else if words.is_empty() {
                (RecalledBy::Neighbour, phrase!("verdict-neighbour"))
            } else {
                (RecalledBy::Words, phrase!("verdict-words", words = words))
            };
            let rank = quote.rank;
            RecallVerdict { node: *node, speaker: speaker.clone(), text: text.clone(), rank, verdict, reason }
        };
        self.passages.iter().map(explain).collect()
    }
}
