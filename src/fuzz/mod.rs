//! Entry points for the targets in `fuzz/`, one for each parser of ours. Not part of any release build.

mod dice;
mod sites;
#[cfg(test)]
mod tests;
mod tracker;

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::{Value, json};

use crate::chat::{Delta, Ending, Message, Moment, Options, Prompt, SessionId, State, VariablePath};
use crate::config::{Dialect, UpstreamConfig, split_attachment};
use crate::content::{Object, Role};
use crate::import::{CardFormat, Validation};
use crate::reply::{Filter, HeldTags, Segment};
use crate::sandbox::{self, Fragment};
use crate::text::{Expander, Pattern, Scene, Template, Vocabulary};
use crate::wire::responses::{self, ResponseId, ResponsesWriter};
use crate::wire::{self, AnswerError, AnswerForm, AnswerStep, BodyDraft, Messages, ModelTraits, ReplyWriter, openai};
use crate::{import, reply, session, state};
pub use dice::dice;
pub use sites::sites;
pub use tracker::tracker;

const DIALECTS: [Dialect; 3] = [Dialect::Openai, Dialect::Anthropic, Dialect::Gemini];

/// Imports any file, and checks that what is accepted can be opened again and exported.
pub fn files(bytes: &[u8]) {
    if let Ok(file) = import::import(bytes, "file", Validation::Lenient) {
        assert!(import::reopen(&file.definition, file.content.kind(), &file.name).is_ok());
        if let crate::content::Content::Card(_) = file.content {
            let original = (file.container, bytes);
            _ = import::export_card(&file.document, &file.name, original, Some(bytes), CardFormat::Png);
        }
    }
}

/// Expands the macros in a text.
pub fn macros(text: &str) {
    let vocabulary = Vocabulary::default();
    _ = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &State::default())
        .expand(&Template::parse(text));
}

/// Searches with the pattern on the first line in the rest, and checks that no match tears a character.
pub fn patterns(text: &str) {
    let (pattern, text) = text.split_once('\n').unwrap_or((text, ""));
    let pattern = Pattern::of_rule(pattern);
    for range in pattern.matches(text).into_iter().flatten().flat_map(|found| found.numbered).flatten() {
        assert!(text.get(range).is_some());
    }
}

/// Applies a reply's updates and checks that the state can be stored, then reads the text as a variable's path.
pub fn commands(text: &str) {
    assert_storable(&json!(state::apply_text(text, card_variables())));
    let path = VariablePath::parse(text);
    assert_eq!(VariablePath::parse(&path.to_string()), path);
}

/// Compiles a template and finds its imports. Each `|` switches between an author's text and a value.
pub fn templates(text: &str) {
    let fragments: Vec<_> =
        text.split('|').enumerate().map(|(index, text)| Fragment { text, authored: index % 2 == 0 }).collect();
    _ = sandbox::compile_template(&fragments);
    sandbox::find_imports(text);
}

/// Filters and renders a reply, and checks that its chunks change nothing. Each `|` ends one.
///
/// What comes before a NUL is the pattern of a rule that hides its matches.
pub fn replies(input: &str) {
    let (pattern, text) = input.split_once('\0').unwrap_or(("", input));
    let tags = Arc::new(HeldTags::for_game(&reply::display_rules(&[(pattern, "")])));
    let shown = |chunks: &mut dyn Iterator<Item = &str>| {
        let mut filter = Filter::new(Arc::clone(&tags));
        let mut segments: Vec<_> = chunks.flat_map(|chunk| filter.push(chunk)).collect();
        segments.extend(filter.finish());
        segments.into_iter().map(|(Segment::Prose(text) | Segment::Block(text))| text).collect::<String>()
    };
    assert_eq!(shown(&mut text.split('|')), shown(&mut std::iter::once(&*text.replace('|', ""))));
    reply::render(text);
}

/// Reads a request's history, which may have the proxy's own marks and commands in it.
pub fn requests(text: &str) {
    let Ok(request) = openai::read_request(text.as_bytes()) else { return };
    let history = session::SentHistory::read(&session::unfold(&request.messages).unwrap_or(request.messages));
    for sent in &history.messages {
        sent.fingerprint();
    }
}

/// Asserts that a provider's answer reads the same wherever it is split, and can be written for a client.
pub fn answers(bytes: &[u8]) {
    wire::ProviderError::of_body(bytes);
    for dialect in DIALECTS {
        for form in [AnswerForm::Stream, AnswerForm::Whole] {
            let whole = read_answer(dialect, form, [bytes]);
            assert_eq!(read_answer(dialect, form, bytes.chunks(1 + bytes.len() % 7)), whole);
            if let Ok((reply, ending)) = whole {
                let mut completion = openai::CompletionWriter::new("", &Options::default(), 0, 0);
                assert_json(completion.whole(&reply, &ending).as_bytes());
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
    let mut reader = wire::protocol(dialect).answer_reader(form, 0);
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
    let roleplay = Messages::Roleplay { prompt, session: SessionId(1) };
    for messages in [Messages::Plain { messages, as_sent }, roleplay] {
        for dialect in DIALECTS {
            let traits = ModelTraits { marks: Some(wire::CacheMarkKind::Anthropic), ..ModelTraits::default() };
            let draft =
                BodyDraft { config: &config, model: "m", traits, options: options.clone(), adjustments: Vec::new() };
            assert_json(&wire::protocol(dialect).write_request(draft, &messages).take_bytes());
        }
    }
}

fn card_variables() -> Object {
    let variables = json!({
        "stat_data": { "a": 1, "b": [1, "pair"], "c": { "d": "2031-04-09" } },
        "$shape": { "meta": { "recursiveExtensible": true } },
    });
    serde_json::from_value(variables).expect("it is an object")
}

fn assert_storable(variables: &Value) {
    let stored = serde_json::from_str::<Value>(&variables.to_string());
    assert!(stored.is_ok_and(|stored| stored["stat_data"].is_object()));
}

fn assert_json(bytes: &[u8]) {
    assert!(bytes.starts_with(b"{") && serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok());
}
