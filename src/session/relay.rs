//! Passing a provider's answer to the client, filtered, while keeping the raw text.

use std::sync::Arc;

use serde_json::Value;

use super::{Branch, ReplyEvent, ReplySink, Result};
use crate::chat::{Extras, Message, Usage};
use crate::content::{Object, Role};
use crate::reply::{Filter, Segment, rewrite_block};
use crate::upstream::{Chunk, Completion, UpstreamError, merge_delta, read_usage};

/// Text and reasoning together.
const MAX_REPLY_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Reply {
    pub raw: String,
    pub shown: String,
    fields: Object,
    bytes: usize,
    finish_reason: Option<String>,
    usage: Option<Value>,
}

impl Reply {
    /// Fills this in as the answer arrives, so that after a failure it holds what got through.
    pub async fn relay(
        &mut self,
        mut completion: Completion,
        branch: Option<&Branch<'_>>,
        earlier: &str,
        client: &ReplySink,
    ) -> Result<()> {
        let mut filter = branch.map(|branch| (branch, Filter::new(Arc::clone(branch.cast.held_tags(&branch.state)))));
        // A continuation may begin inside a hidden block.
        filter.iter_mut().for_each(|(_, filter)| drop(filter.push(earlier)));
        while let Some(mut chunk) = completion.next().await? {
            self.gather(&mut chunk)?;
            if let Some((branch, filter)) = &mut filter {
                chunk.text = show(filter.push(&chunk.text), branch);
            }
            self.pass_on(chunk, branch, client).await?;
        }
        let text = filter.map(|(branch, mut filter)| show(filter.finish(), branch)).unwrap_or_default();
        self.pass_on(Chunk { text, ..Chunk::default() }, branch, client).await
    }

    fn gather(&mut self, chunk: &mut Chunk) -> Result<()> {
        self.bytes += chunk.text.len()
            + chunk
                .fields
                .values()
                .map(|value| value.as_str().map_or_else(|| value.to_string().len(), str::len))
                .sum::<usize>();
        if self.bytes > MAX_REPLY_BYTES {
            return Err(UpstreamError::TooLong(MAX_REPLY_BYTES).into());
        }
        self.raw.push_str(&chunk.text);
        merge_delta(&mut self.fields, &chunk.fields);
        self.finish_reason = chunk.finish_reason.take().or(self.finish_reason.take());
        self.usage = chunk.usage.take().or(self.usage.take());
        Ok(())
    }

    async fn pass_on(&mut self, chunk: Chunk, branch: Option<&Branch<'_>>, client: &ReplySink) -> Result<()> {
        if chunk.text.is_empty() && chunk.fields.is_empty() && chunk.logprobs.is_none() {
            return Ok(());
        }
        self.shown.push_str(&chunk.text);
        branch.inspect(|branch| branch.show_draft(&self.shown));
        client.send(ReplyEvent::Delta(chunk)).await
    }

    /// The reply as a message with this text. Its other fields are kept only if a provider will want them back.
    pub fn to_message(&self, text: impl Into<Arc<str>>) -> Message {
        let mut extras = Extras { attachments: Vec::new(), fields: self.fields.clone() };
        let calls = extras.fields.get_mut("tool_calls").and_then(Value::as_array_mut);
        calls.into_iter().flatten().filter_map(Value::as_object_mut).for_each(|call| drop(call.shift_remove("index")));
        Message {
            role: Role::Assistant,
            text: text.into(),
            extras: (!extras.tool_calls().is_empty()).then(|| extras.into()),
        }
    }

    pub fn usage(&self) -> Usage {
        self.usage.as_ref().map(read_usage).unwrap_or_default()
    }

    pub async fn finish(self, client: &ReplySink) -> Result<Usage> {
        let usage = self.usage();
        client
            .send(ReplyEvent::Finish { reason: self.finish_reason.unwrap_or_else(|| "stop".into()), usage: self.usage })
            .await
            .map(|()| usage)
    }
}

fn show(segments: Vec<Segment>, branch: &Branch) -> String {
    let (tags, rules) = (branch.cast.held_tags(&branch.state), &branch.cast.game().rules);
    let text = |segment| match segment {
        Segment::Prose(text) => text,
        Segment::Block(block) => {
            branch.with_expander(&branch.state, |expander| rewrite_block(&block, tags, rules, expander))
        }
    };
    segments.into_iter().map(text).collect()
}
