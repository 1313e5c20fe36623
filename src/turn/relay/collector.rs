//! Reading a provider's answer, and passing it on to the client.

use crate::chat::Delta;
use crate::live::{Engine, ReplyClaim};
use crate::reply::{EmbedGuard, Reading, ReplyReader};
use crate::turn::{ReplySink, ReplyText, Result};
use crate::upstream::{Completion, UpstreamError};

/// Text and reasoning together.
const MAX_REPLY_BYTES: usize = 2 << 20;

/// Takes in an answer piece by piece, so that after a failure it holds what got through.
#[derive(Default)]
pub struct ReplyCollector<'a> {
    /// None passes the text on as it is.
    pub reader: Option<ReplyReader>,
    pub text: ReplyText,
    /// Otherwise nothing is sent before the end, when it is known what was reasoning.
    pub is_streamed: bool,
    pub claim: Option<&'a ReplyClaim>,
    /// Goes to the client before the first words, and is no part of the reply. It is empty once it has gone.
    pub label: &'a str,
    /// Clients draw reasoning as they do the story, and the reader sees only what came as text.
    pub reasoning_guard: EmbedGuard,
}

impl ReplyCollector<'_> {
    /// Reads the answer to its end.
    pub async fn read(&mut self, completion: &mut Completion, engine: &Engine, client: &ReplySink) -> Result<()> {
        let mut bytes = 0;
        while let Some(mut delta) = completion.next().await? {
            bytes += delta.bytes();
            if bytes > MAX_REPLY_BYTES {
                return Err(UpstreamError::TooLong(MAX_REPLY_BYTES).into());
            }
            if let Some(reader) = &mut self.reader {
                let read = if reader.may_take_long(&delta.text) {
                    engine.compute(|| reader.push(&delta.text)).await
                } else {
                    reader.push(&delta.text)
                };
                delta.text = read.text;
                if self.is_streamed {
                    delta.reasoning.push_str(&read.reasoning);
                    delta.reasoning = self.reasoning_guard.push_reasoning(&delta);
                }
            }
            self.text.shown.absorb(&delta);
            if let Some(claim) = self.claim {
                claim.show(&self.text.shown);
            }
            if self.is_streamed {
                client.pass_on(labelled(delta, &mut self.label)).await?;
            }
        }
        Ok(())
    }

    /// Returns the reply, and what the client has yet to be sent of it.
    pub async fn finish(self, engine: &Engine) -> (ReplyText, Delta) {
        let Self { reader, mut text, is_streamed, mut label, reasoning_guard, .. } = self;
        let mut last = Delta::default();
        match reader {
            None => text.story.clone_from(&text.shown.text),
            Some(reader) => {
                let reading: Reading = engine.compute(move || reader.finish()).await;
                text.story = reading.story;
                text.was_cut = reading.was_cut;
                text.macro_writes = reading.macro_writes;
                if is_streamed {
                    last = Delta { reasoning: reasoning_guard.finish(&reading.last.reasoning), ..reading.last };
                    text.shown.absorb(&last);
                } else {
                    text.shown.text = reading.shown;
                    text.shown.reasoning = reasoning_guard.finish(&(text.shown.reasoning + &reading.reasoning));
                }
            }
        }
        if !is_streamed {
            last = text.shown.clone();
        }
        (text, labelled(last, &mut label))
    }
}

/// Puts a label that is still due before the piece's first words, so that a part with none never shows.
fn labelled(mut delta: Delta, label: &mut &str) -> Delta {
    if !label.is_empty() {
        let words = delta.text.trim_start();
        delta.text = if words.is_empty() { String::new() } else { format!("{}{words}", std::mem::take(label)) };
    }
    delta
}
