//! The targets for what clients and providers send.

use std::collections::HashMap;

use bytes::Bytes;

use crate::chat::{Delta, Ending, Message, Options, Prompt, SessionId};
use crate::config::{Dialect, UpstreamConfig, split_attachment};
use crate::content::{Object, Role};
use crate::wire::responses::{self, ResponseId, ResponsesWriter};
use crate::wire::{
    AnswerError, AnswerForm, AnswerStep, BodyDraft, Marks, Messages, ModelTraits, ProviderError, ReplyWriter, openai,
    protocol,
};

const DIALECTS: [Dialect; 3] = [Dialect::Openai, Dialect::Anthropic, Dialect::Gemini];

/// Asserts that a provider's answer reads the same wherever it is split, and can be written for a client.
pub fn answers(bytes: &[u8]) {
    ProviderError::of_body(bytes);
    for dialect in DIALECTS {
        for form in [AnswerForm::Stream, AnswerForm::Whole] {
            let whole = read_answer(dialect, form, [bytes]);
            assert_eq!(read_answer(dialect, form, bytes.chunks(1 + bytes.len() % 7)), whole);
            if let Ok((reply, ending)) = whole {
                assert_json(
                    openai::CompletionWriter::new("", &Options::default(), 0, 0).whole(&reply, &ending).as_bytes(),
                );
                assert_json(ResponsesWriter::new(ResponseId::parse(""), "", 0).whole(&reply, &ending).as_bytes());
            }
        }
    }
}

/// Asserts that any request that is accepted, in either protocol, can be written in every dialect.
pub fn bodies(bytes: &[u8]) {
    split_attachment(&String::from_utf8_lossy(bytes));
    if let Ok(request) = openai::read_request(bytes) {
        write_for_providers(&request.messages, &request.options, Some(bytes));
    }
    if let Ok(request) = responses::read_request(bytes) {
        let reply = |id| (id, Message::new(Role::Assistant, "A reply."));
        let replies: HashMap<_, _> = request.input.references().into_iter().map(reply).collect();
        if let Ok(messages) = request.input.into_messages(&replies) {
            write_for_providers(&messages, &request.options, None);
        }
    }
}

/// Reads an answer that arrives in these pieces, as a client would put it together.
pub(crate) fn read_answer<'a>(
    dialect: Dialect,
    form: AnswerForm,
    pieces: impl IntoIterator<Item = &'a [u8]>,
) -> Result<(Delta, Ending), AnswerError> {
    let mut reader = protocol(dialect).answer_reader(form, 0);
    let mut pieces = pieces.into_iter();
    let mut reply = Delta::default();
    let mut ending = Ending::default();
    loop {
        match reader.step()? {
            AnswerStep::Chunk(chunk) => reply.absorb(&chunk.record_in(&mut ending).unwrap_or_default()),
            AnswerStep::NeedsBytes => match pieces.next() {
                Some(piece) => reader.push(Bytes::copy_from_slice(piece)),
                None => reader.close(),
            },
            AnswerStep::End => return Ok((reply, ending)),
        }
    }
}

fn write_for_providers(messages: &[Message], options: &Options, as_sent: Option<&[u8]>) {
    let base_url = String::from("http://localhost/v1").try_into().expect("it is a URL");
    let config = UpstreamConfig::new("main".into(), base_url).expect("it is a name");
    let prompt = &Prompt::of_messages(messages);
    let roleplay = Messages::Roleplay { prompt, session: SessionId(1), sampling: &Object::new(), allows_tools: true };
    for messages in [Messages::Plain { messages, as_sent }, roleplay] {
        for dialect in DIALECTS {
            let traits = ModelTraits { marks: Some(Marks::Anthropic), ..ModelTraits::default() };
            let draft =
                BodyDraft { config: &config, model: "m", traits, options: options.clone(), adjustments: Vec::new() };
            assert_json(&protocol(dialect).write_request(draft, &messages).bytes);
        }
    }
}

fn assert_json(bytes: &[u8]) {
    assert!(bytes.starts_with(b"{") && serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok());
}
