use serde_json::json;

use super::{Language, Phrase, phrase};

#[test]
fn a_phrase_is_stored_as_its_code_and_is_worded_in_either_language() {
    let fields = vec![phrase!("field", name = "tags"), phrase!("field", name = "creator")];
    let stored = json!(phrase!("import-defaults-used", fields = fields));
    assert_eq!(stored["code"], "import-defaults-used");
    let read: Phrase = serde_json::from_value(stored).unwrap();
    assert!(Language::English.say(&read).ends_with("“tags”, “creator”."));
    assert!(Language::Chinese.say(&read).ends_with("“tags”、“creator”。"));
}

#[test]
fn a_stored_sentence_shows_as_it_is() {
    let read: Phrase = serde_json::from_value(json!("the card has no name")).unwrap();
    assert_eq!(Language::Chinese.say(&read), "the card has no name");
}

#[test]
fn a_stored_code_that_has_no_words_shows_with_its_arguments() {
    let read: Phrase = serde_json::from_value(json!({ "code": "gone", "args": { "a": "Mira", "b": 3 } })).unwrap();
    assert_eq!(read.to_string(), "gone Mira 3");
}

#[test]
fn an_argument_stays_text() {
    assert_eq!(phrase!("field", name = "{ $name } { list-comma }").to_string(), "“{ $name } { list-comma }”");
}
