//! How large a call's prompt is by our own count, before any provider has counted it.

use super::ModelCall;
use crate::assemble::TOKENS_PER_MESSAGE;
use crate::chat::{Attachment, Extras, estimate_tokens};
use crate::wire::Messages;

const TOKENS_PER_PICTURE: usize = 1_600;
/// How many of a file's bytes count as a token. A page of a PDF, or a second of sound, has far more bytes than tokens.
const FILE_BYTES_PER_TOKEN: usize = 16;
/// The fields that a provider writes into the prompt.
const PROMPT_FIELDS: [&str; 3] = ["tools", "functions", "response_format"];

/// The estimated tokens of a prompt.
#[derive(Debug, Default, Clone, Copy)]
pub struct PromptSize {
    /// The tokens of the messages' text.
    pub text: usize,
    /// The tokens of pictures and files, which is no more than a guess.
    pub attachments: usize,
    /// The tokens of tools, their calls, and what frames each message.
    pub rest: usize,
}

impl PromptSize {
    /// Returns the size of all that a call sends.
    pub(super) fn of_call(call: &ModelCall) -> Self {
        let mut size = Self::default();
        match call.messages {
            Messages::Plain { messages, .. } => {
                for message in messages {
                    size.add_message(message.text.tokens(), message.extras.as_deref());
                }
            }
            Messages::Roleplay { prompt, .. } => {
                for message in &prompt.messages {
                    let text = message.parts.iter().map(|part| part.text.tokens()).sum();
                    size.add_message(text, message.extras.as_deref());
                }
            }
        }
        if call.wanted.allows_tools {
            let fields = PROMPT_FIELDS.iter().filter_map(|name| call.wanted.options.json_of(name));
            size.rest += fields.map(estimate_tokens).sum::<usize>();
        }
        size
    }

    /// Returns the size of texts that are to be embedded.
    pub(super) fn of_texts(texts: &[&str]) -> Self {
        Self { text: texts.iter().copied().map(estimate_tokens).sum(), ..Self::default() }
    }

    /// Returns the estimate of the whole prompt.
    pub fn tokens(self) -> usize {
        self.text + self.attachments + self.rest
    }

    /// Returns a size that a provider's count of ordinary text stays under.
    pub fn with_margin(self) -> usize {
        self.tokens() + self.tokens() / 4
    }

    /// Returns a size that a provider's count stays under for all but contrived text.
    pub fn at_most(self) -> usize {
        2 * self.tokens()
    }

    fn add_message(&mut self, text: usize, extras: Option<&Extras>) {
        self.text += text;
        self.rest += TOKENS_PER_MESSAGE + extras.map_or(0, Extras::call_tokens);
        for attachment in extras.iter().flat_map(|extras| &extras.attachments) {
            self.attachments += match attachment {
                Attachment::Picture { .. } => TOKENS_PER_PICTURE,
                Attachment::Other(part) => part.bytes().div_ceil(FILE_BYTES_PER_TOKEN),
            };
        }
    }
}
