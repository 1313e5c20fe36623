//! Entry points for the targets in `fuzz/`, one for each parser of ours. Not part of any release build.

mod wire;

use std::sync::Arc;

use serde_json::{Value, json};

use crate::chat::{Moment, State, VariablePath};
use crate::content::{Cast, Object};
use crate::import::{CardFormat, Validation};
use crate::reply::{Filter, HeldTags, Segment};
use crate::sandbox::{self, Fragment};
use crate::text::{Expander, Pattern, Rules, Scene, Template, Vocabulary};
use crate::{import, reply, session, state};
#[cfg(test)]
pub(crate) use wire::read_answer;
pub use wire::{answers, bodies};

/// Any file: what is imported can be opened again and exported.
pub fn files(bytes: &[u8]) {
    if let Ok(file) = import::import(bytes, "file", Validation::Lenient) {
        assert!(import::reopen(&file.definition, file.content.kind(), &file.name).is_ok());
        if let crate::content::Content::Card(_) = file.content {
            _ = import::export_card(
                &file.definition,
                &file.name,
                (file.container, bytes),
                Some(bytes),
                CardFormat::Png,
            );
        }
    }
}

/// Text with macros in it.
pub fn macros(text: &str) {
    let vocabulary = Vocabulary::default();
    _ = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &State::default())
        .expand(&Template::parse(text));
}

/// A pattern, a line break, and the text to search.
pub fn patterns(text: &str) {
    let (pattern, text) = text.split_once('\n').unwrap_or((text, ""));
    for range in
        Pattern::of_rule(pattern).matches(text).into_iter().flatten().flat_map(|found| found.numbered).flatten()
    {
        assert!(text.get(range).is_some());
    }
}

/// A reply's updates, which must leave a state that can be stored; and a variable's path.
pub fn commands(text: &str) {
    let variables = json!({ "stat_data": { "a": 1, "b": [1, "pair"], "c": { "d": "2031-04-09" } }, "$shape": { "meta": { "recursiveExtensible": true } } });
    let after = state::apply_text(text, serde_json::from_value::<Object>(variables).unwrap_or_default());
    assert!(
        serde_json::from_str::<Value>(&json!(after).to_string()).is_ok_and(|stored| stored["stat_data"].is_object())
    );
    let path = VariablePath::parse(text);
    assert_eq!(VariablePath::parse(&path.to_string()), path);
}

/// Each `|` switches between an author's text and a value.
pub fn templates(text: &str) {
    let fragments: Vec<_> =
        text.split('|').enumerate().map(|(index, text)| Fragment { text, authored: index % 2 == 0 }).collect();
    _ = sandbox::compile_template(&fragments);
    sandbox::find_imports(text);
}

/// Each `|` ends a chunk.
pub fn replies(text: &str) {
    let tags = Arc::new(HeldTags::new(&Rules::new(&Cast::default()), true));
    let shown = |chunks: &mut dyn Iterator<Item = &str>| {
        let mut filter = Filter::new(Arc::clone(&tags));
        let mut segments: Vec<_> = chunks.flat_map(|chunk| filter.push(chunk)).collect();
        segments.extend(filter.finish());
        segments.into_iter().map(|(Segment::Prose(text) | Segment::Block(text))| text).collect::<String>()
    };
    assert_eq!(shown(&mut text.split('|')), shown(&mut std::iter::once(&*text.replace('|', ""))));
    reply::render(text);
}

/// A history with the proxy's own marks and commands in it.
pub fn requests(text: &str) {
    let Ok(request) = crate::wire::openai::read_request(text.as_bytes()) else { return };
    let history = session::SentHistory::read(&session::unfold(&request.messages).unwrap_or(request.messages));
    for sent in &history.messages {
        sent.fingerprint();
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded(128))]
    #[test]
    fn every_target_holds_on_mixed_tokens(picks in proptest::collection::vec(proptest::arbitrary::any::<proptest::sample::Index>(), 0..16)) {
        let tokens: Vec<_> = include_str!("../fuzz/tokens.dict").lines().map(|line| line.trim_matches('"')).collect();
        let input: String = picks.iter().map(|pick| *pick.get(&tokens)).collect();
        for target in [files, answers, bodies] {
            target(input.as_bytes());
        }
        for target in [macros, patterns, commands, templates, replies, requests] {
            target(&input);
        }
    }
}
