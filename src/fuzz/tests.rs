use proptest::prelude::*;

use super::*;

/// Stands for a string's content in the tokens that are whole documents.
const PLACEHOLDER: &str = "TEXT";

/// Returns the dictionary's tokens as libFuzzer reads them.
fn tokens() -> Vec<String> {
    // Its escapes are those of JSON5, except that `\xNN` is a byte and not a character.
    let unescape = |line| {
        let bytes = json5::from_str::<String>(line).unwrap().chars().map(|byte| byte as u8).collect();
        String::from_utf8(bytes).unwrap()
    };
    include_str!("../../fuzz/tokens.dict").lines().filter(|line| !line.starts_with('#')).map(unescape).collect()
}

/// Returns a strategy for a run of tokens, followed by each of the dictionary's documents with that run in it.
fn inputs() -> impl Strategy<Value = Vec<String>> {
    let documents: Vec<_> = tokens().into_iter().filter(|token| token.contains(PLACEHOLDER)).collect();
    proptest::collection::vec(proptest::sample::select(tokens()), 1..16).prop_map(move |tokens| {
        let text = tokens.concat();
        let quoted = json!(text).to_string();
        let filled = documents.iter().map(|document| document.replace(PLACEHOLDER, &quoted[1..quoted.len() - 1]));
        [text].into_iter().chain(filled).collect()
    })
}

#[test]
fn the_dictionary_is_unescaped() {
    for token in ["\"entries\":", "```\n", "茶", "\\ud83d"] {
        assert!(tokens().iter().any(|own| own == token), "{token}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(128))]
    #[test]
    fn every_target_holds_on_mixed_tokens(inputs in inputs()) {
        for input in inputs {
            for target in [files, answers, bodies] {
                target(input.as_bytes());
            }
            for target in [macros, patterns, commands, templates, replies, requests, dice, tracker, sites] {
                target(&input);
            }
        }
    }

    #[test]
    fn every_target_that_reads_documents_gets_a_valid_one_in_each_case(inputs in inputs()) {
        let inputs = || inputs.iter().map(String::as_bytes);
        prop_assert!(inputs().any(|input| import::import(input, "file", Validation::Lenient).is_ok()));
        prop_assert!(inputs().any(|input| openai::read_request(input).is_ok()));
        prop_assert!(inputs().any(|input| responses::read_request(input).is_ok()));
        for dialect in DIALECTS {
            let has_text = |input| {
                read_answer(dialect, AnswerForm::Whole, [input]).is_ok_and(|(reply, _)| !reply.text.is_empty())
            };
            prop_assert!(inputs().any(has_text), "{dialect:?}");
        }
    }
}
