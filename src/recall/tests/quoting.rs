//! Which passages a search finds.

use std::sync::Arc;

use proptest::prelude::*;

use crate::chat::{SharedText, estimate_tokens};
use crate::recall::passages::{self, MAX_PASSAGE_TOKENS};
use crate::recall::{Search, TurnMemory, shared_words};

/// Returns each fact, then enough small talk to keep it from being the next one's neighbour.
fn story(facts: &[&str]) -> Vec<SharedText> {
    let talk = |number: usize| (0..8).map(move |line| format!("Rain fell on roof {}.", number * 10 + line).into());
    let with_talk = |(number, fact): (usize, &&str)| [SharedText::from(*fact)].into_iter().chain(talk(number));
    facts.iter().enumerate().flat_map(with_talk).collect()
}

/// Returns the quotations, best first.
fn recall(turn_memory: &TurnMemory, messages: &[SharedText], cue: &[&str], tokens: usize) -> Vec<String> {
    let cue: Vec<Arc<str>> = cue.iter().map(|text| Arc::from(*text)).collect();
    let search = Search { cue: &cue, messages: 0..messages.len(), speaker_of: &|_| None, tokens };
    let mut quotes = turn_memory.quotes(&Vec::from_iter(messages), &search);
    assert!(quotes.is_sorted_by_key(|quote| (quote.message, quote.bytes.start)));
    quotes.sort_by_key(|quote| quote.rank);
    quotes.into_iter().map(|quote| messages[quote.message][quote.bytes].into()).collect()
}

#[test]
fn a_fact_is_found_by_another_form_of_its_words_in_each_language() {
    let cases = [
        ("She buried the lanterns by the well.", "Where did you bury that lantern?"),
        ("我妹妹叫林晚秋，她在南港修钟表。", "我的钟表坏了，该去找谁？"),
        ("銀の鍵は古い井戸の底に隠した。", "あの井戸には何があるの？"),
        ("Я спрятала серебряный ключ в колодце.", "Что было с серебряным ключом?"),
        ("은열쇠는 우물에 숨겼어.", "우물은 어디야?"),
    ];
    let messages = story(&cases.map(|(fact, _)| fact));
    for (fact, question) in cases {
        assert_eq!(recall(&TurnMemory::default(), &messages, &[question], 60)[0], fact);
    }
}

#[test]
fn an_answer_is_quoted_with_the_question_that_matched() {
    let mut messages = story(&["What is your sister called?"]);
    messages.insert(1, "Isolde, after our grandmother.".into());
    let quoted = recall(&TurnMemory::default(), &messages, &["I ask after your sister."], 22);
    assert_eq!(quoted, ["What is your sister called?", "Isolde, after our grandmother."]);
}

#[test]
fn a_vague_line_takes_its_subject_from_the_one_before_and_a_clear_one_does_not() {
    let messages = story(&["The compass is in the chest.", "The violin is in the attic."]);
    let best = |newest| recall(&TurnMemory::default(), &messages, &[newest, "You mention the compass."], 10).remove(0);
    assert_eq!(best("I ask her about it."), "The compass is in the chest.");
    assert_eq!(best("And the violin?"), "The violin is in the attic.");
}

#[test]
fn nothing_is_quoted_for_a_line_that_matches_only_common_words() {
    let messages = story(&["The compass is in the chest.", "The violin is in the attic."]);
    assert!(recall(&TurnMemory::default(), &messages, &["Is that rain on the roof?"], 500).is_empty());
}

#[test]
fn a_long_line_brings_back_its_rare_word_and_not_all_that_shares_its_usual_ones() {
    let usual: Vec<_> =
        "barge rope salt lantern kettle gull ledger reed sluice chart anchor stove".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut messages: Vec<SharedText> = Vec::new();
    for number in 0..200 {
        let [first, second] = [(); 2].map(|()| random.choice(&usual).unwrap());
        messages.push(format!("The {first} and the {second}, {number}.").into());
    }
    messages.insert(90, "The amulet was jade.".into());
    let quoted = recall(&TurnMemory::default(), &messages, &[&format!("{} amulet", usual.join(" "))], 2_000);
    assert!(quoted.contains(&"The amulet was jade.".into()) && quoted.len() < 10, "{quoted:?}");
}

#[test]
fn the_index_forgets_a_branch_that_was_left() {
    let turn_memory = TurnMemory::default();
    for fact in ["The key is under the pot.", "The key is in the stove.", "The key is under the pot."] {
        let messages = story(&["Good morning.", fact]);
        let quoted = recall(&turn_memory, &messages, &["Where is the key?"], 500);
        assert_eq!(quoted.iter().filter(|text| text.contains("key")).collect::<Vec<_>>(), [fact]);
    }
}

#[test]
fn of_a_long_reply_only_the_passage_is_quoted_and_never_its_update() {
    let padding = "The tide went out across the flats. ".repeat(40);
    let reply = format!("{padding}The amulet was jade. {padding}<UpdateVariable>_.set('amulet', 1);</UpdateVariable>");
    let quoted = recall(&TurnMemory::default(), &story(&[&reply]), &["Tell me of the amulet."], 120);
    assert!(quoted[0].contains("The amulet was jade.") && quoted[0].ends_with('.'), "{quoted:?}");
    assert!(!quoted.concat().contains("_.set"));
}

#[test]
fn the_shared_words_are_named_as_the_passage_has_them() {
    assert_eq!(shared_words("She buried the Lanterns.", &["Where is the lantern?".into()]), ["Lanterns"]);
}

proptest! {
    #![proptest_config(crate::seeded(200))]
    #[test]
    fn passages_are_short_and_hold_every_letter(text in "([a-zя钟😀]{1,30}[ .。\n]{0,2}){0,120}") {
        let passages = passages::split(&text);
        prop_assert!(passages.is_sorted_by(|left, right| left.end <= right.start));
        prop_assert!(passages.iter().all(|bytes| estimate_tokens(&text[bytes.clone()]) <= MAX_PASSAGE_TOKENS));
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>();
        prop_assert_eq!(passages.into_iter().map(|bytes| letters(&text[bytes])).collect::<String>(), letters(&text));
    }

    #[test]
    fn quotations_keep_to_their_budget(
        texts in prop::collection::vec("((gull|lamp|fog|钟表|ключ|[a-z]{4})[ .] ){0,60}", 0..30),
        tokens in 0..400_usize,
    ) {
        let messages: Vec<_> = texts.into_iter().map(SharedText::from).collect();
        let quoted = recall(&TurnMemory::default(), &messages, &["gull 钟表", "ключ"], tokens);
        prop_assert!(quoted.iter().map(|text| estimate_tokens(text)).sum::<usize>() <= tokens);
    }
}
