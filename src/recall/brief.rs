//! What the chronicle's model is asked, and what is kept of its answer.

use std::sync::Arc;

use super::chronicle::{ChapterSize, ChapterTask};
use super::passages::{beginning, story_text, whole_sentences};
use crate::chat::{Chapter, Message, Node};
use crate::content::Role;
use crate::text::Vocabulary;

/// Models overshoot. An answer is cut only beyond this many times the length that was asked for.
const TOLERANCE: usize = 2;

const SYSTEM_PROMPT: &str = "You keep the chronicle of an interactive story. The storyteller will read your notes in \
    place of the original text, so whatever you leave out is forgotten.";
const INSTRUCTIONS: &str = "Keep names, promises, possessions, places, how people stand to each other, and what is \
    still open. Use the past tense and the language of the story. Add nothing, do not go on with the story, and \
    answer with the notes alone.";

impl ChapterSize {
    /// Returns the chapter in a model's answer, without reasoning or markup. It is empty if there is none.
    pub fn trim(self, answer: &str) -> Arc<str> {
        let after_reasoning = answer.rsplit("</think>").next().unwrap_or_default();
        let before_reasoning = after_reasoning.split("<think>").next().unwrap_or_default();
        whole_sentences(&story_text(before_reasoning), self.tokens() * TOLERANCE).into()
    }
}

impl ChapterTask {
    /// Returns the messages that ask for this chapter. The one before it in `chronicle` tells the writer who is who.
    pub fn brief(
        &self,
        chronicle: &[Chapter],
        history: &[Arc<Node>],
        names: &Vocabulary,
        size: ChapterSize,
    ) -> [Message; 2] {
        let mut request = String::new();
        let (source, task) = match self {
            Self::Summarize(messages) => {
                let before = chronicle.iter().rfind(|chapter| chapter.end <= messages.start);
                if let Some(last) = before.filter(|last| !last.text.is_empty()) {
                    let earlier = beginning(&last.text, size.source_tokens / 4);
                    request = format!("Your notes on the part before, which you need not repeat:\n{earlier}\n\n");
                }
                (transcript(&history[messages.clone()], names), "Summarise what happened in the text above")
            }
            Self::Merge(chapters) => {
                let texts: Vec<_> = chapters.iter().map(|chapter| &*chapter.text).collect();
                (texts.join("\n\n"), "Condense the notes above into one account")
            }
        };
        let source = beginning(&source, size.source_tokens);
        let words = size.tokens() * 2 / 3;
        request += &format!("<text>\n{source}\n</text>\n\n{task}, in at most {words} words. {INSTRUCTIONS}");
        [Message::new(Role::System, SYSTEM_PROMPT), Message::new(Role::User, request)]
    }
}

/// Returns a paragraph for each message of the story, under its speaker's name.
fn transcript(messages: &[Arc<Node>], names: &Vocabulary) -> String {
    let paragraph = |node: &Arc<Node>| {
        let text = story_text(&node.message.text);
        let with_speaker = |usual: &str| Some(format!("{}: {text}", node.speaker.as_deref().unwrap_or(usual)));
        match node.message.role {
            _ if text.is_empty() => None,
            Role::User => with_speaker(&names.user),
            Role::Assistant => with_speaker(&names.character),
            Role::System => Some(text),
            Role::Tool => None,
        }
    };
    messages.iter().filter_map(paragraph).collect::<Vec<_>>().join("\n\n")
}
