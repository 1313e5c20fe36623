//! The Fluent catalogues inside the binary, and wording a phrase from them.

use std::fmt;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use include_dir::{Dir, include_dir};

use super::{Argument, Language, Phrase, Worded, phrase};

type Catalogue = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Catalogue> =
    LazyLock::new(|| load(Language::English, &include_dir!("$CARGO_MANIFEST_DIR/locales/en/proxy")));
static CHINESE: LazyLock<Catalogue> =
    LazyLock::new(|| load(Language::Chinese, &include_dir!("$CARGO_MANIFEST_DIR/locales/zh/proxy")));

fn load(language: Language, folder: &Dir) -> Catalogue {
    let mut catalogue = Catalogue::new_concurrent(vec![language.tag().parse().expect("a valid tag")]);
    // Both languages run left to right, and the invisible marks would be copied with a name or a command.
    catalogue.set_use_isolating(false);
    for file in folder.files() {
        let source = String::from_utf8_lossy(file.contents()).into_owned();
        let resource = FluentResource::try_new(source).expect("a valid catalogue");
        catalogue.add_resource(resource).expect("no code is used twice");
    }
    catalogue
}

impl Language {
    /// Returns the words for `what` in this language.
    pub fn say(self, what: &(impl Worded + ?Sized)) -> String {
        words(self, &what.phrase())
    }
}

impl std::error::Error for Phrase {}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&words(Language::English, self))
    }
}

/// Returns the phrase in a language. A stored code that this release lacks is shown as it is, with its arguments.
fn words(language: Language, phrase: &Phrase) -> String {
    let (code, arguments) = match phrase {
        Phrase::Verbatim(text) => return text.clone(),
        Phrase::Coded(coded) => (&coded.code, &coded.args),
    };
    let catalogue = match language {
        Language::English => &ENGLISH,
        Language::Chinese => &CHINESE,
    };
    let Some(pattern) = catalogue.get_message(code).and_then(|message| message.value()) else {
        let arguments = arguments.values().map(|argument| text_of(language, argument));
        return Vec::from_iter([code.to_string()].into_iter().chain(arguments)).join(" ");
    };
    let values = FluentArgs::from_iter(arguments.iter().map(|(name, argument)| {
        let value = match argument {
            Argument::Number(number) => FluentValue::from(number),
            other => FluentValue::from(text_of(language, other)),
        };
        (name.as_ref(), value)
    }));
    // Fluent writes the name of a missing variable in its place, so its list of errors adds nothing.
    catalogue.format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned()
}

fn text_of(language: Language, argument: &Argument) -> String {
    match argument {
        Argument::Number(number) => number.to_string(),
        Argument::Phrase(phrase) => words(language, phrase),
        Argument::List(items) => {
            let items: Vec<_> = items.iter().map(|item| text_of(language, item)).collect();
            items.join(&words(language, &phrase!("list-comma")))
        }
    }
}
