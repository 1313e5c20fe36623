//! What a player is told in the quiet line below a reply or an answer.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::chat::{NodeId, SessionId, Setting};
use crate::reply::code_span;
use crate::state::Refusal;
use crate::words::{Argument, Language, Phrase, phrase};

/// Of a command or an error that is quoted.
const MAX_QUOTED_LETTERS: usize = 140;
/// How many variables a notice names.
const MAX_NAMED: usize = 5;

/// Something that did not go as the player would expect. Its names and causes are untrusted.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    NoStory,
    UpdateCutOff,
    UpdateRefused {
        count: usize,
        first: Refusal,
    },
    UpdateInEdit,
    RepairFailed {
        cause: Phrase,
    },
    TrackerFailed {
        cause: Phrase,
    },
    ChoicesFailed {
        cause: Phrase,
    },
    RollRefused {
        cause: Phrase,
    },
    NothingToUndo,
    NothingToRedo,
    /// Holds the names of the newest that there are.
    NoSuchSave {
        names: Vec<String>,
    },
    SchemaFailed {
        script: String,
    },
    /// With no `script`, the first is a template or a rule.
    Halted {
        script: Option<String>,
        more: usize,
    },
    /// A template, or the initial values, failed for the first time on this branch.
    PieceFailed {
        name: String,
        cause: Phrase,
        more: usize,
    },
    /// Two members of a group begin with different values of a variable.
    Clash {
        detail: Phrase,
    },
    BeganAfresh,
    /// Values that were set by hand have gone with a reply that had changed them too.
    Overruled {
        variables: BTreeSet<String>,
    },
    /// Values that were set by hand are on another branch.
    LeftBehind {
        variables: BTreeSet<String>,
    },
    /// Settings that were made on another branch hold on this one.
    Inherited {
        settings: Vec<Setting>,
    },
    /// Another device has played on from here, as far as `node`.
    Forked {
        session: SessionId,
        node: NodeId,
    },
    FirstLineAgain,
    SettingsStayWith {
        session: SessionId,
    },
    CommandRanBefore,
    NoGreeting,
    /// `/rp start` was sent from a roleplay site.
    GreetingIsSites,
    NoSuchGreeting {
        count: usize,
    },
    CorrectionOutdated,
    ChaptersFailing,
    EmbeddingsFailing,
    NotAGroup,
    NoSuchMember {
        members: Vec<Arc<str>>,
    },
    EveryoneMuted,
    NobodyDue,
    SpeakerSilent {
        speaker: String,
    },
    SpeakerFailed {
        speaker: String,
        cause: Phrase,
    },
    ImportOfOtherCharacter,
    ImportSwitchedOff,
    ImportWithoutGrants,
    ImportMissingPreset,
    ImportWrongTracker {
        cause: Phrase,
    },
}

impl Notice {
    /// Returns it as Markdown, in which all that is untrusted is inert and round brackets stand only in code spans.
    pub fn words(&self, language: Language) -> String {
        let cause_of = |cause: &Phrase| inert(cause, language);
        language.say(&match self {
            Self::NoStory => phrase!("notice-no-story"),
            Self::UpdateCutOff => phrase!("notice-update-cut-off"),
            Self::UpdateRefused { count, first } => {
                let reason = cause_of(&first.reason);
                let first = match &first.written {
                    Some(written) => phrase!("state-refused", written = quoted(written), reason = reason),
                    None => Phrase::Verbatim(reason),
                };
                phrase!("notice-update-refused", count = count, first = first)
            }
            Self::UpdateInEdit => phrase!("notice-update-in-edit"),
            Self::RepairFailed { cause } => phrase!("notice-repair-failed", cause = quoted(&language.say(cause))),
            Self::TrackerFailed { cause } => phrase!("notice-tracker-failed", cause = quoted(&language.say(cause))),
            Self::ChoicesFailed { cause } => phrase!("notice-choices-failed", cause = quoted(&language.say(cause))),
            Self::RollRefused { cause } => phrase!("notice-roll-refused", cause = cause_of(cause)),
            Self::NothingToUndo => phrase!("notice-nothing-to-undo"),
            Self::NothingToRedo => phrase!("notice-nothing-to-redo"),
            Self::NoSuchSave { names } if names.is_empty() => phrase!("notice-no-saves"),
            Self::NoSuchSave { names } => {
                phrase!("notice-no-such-save", names = Vec::from_iter(names.iter().map(|name| quoted(name))))
            }
            Self::SchemaFailed { script } => phrase!("notice-schema-failed", script = plain(script)),
            Self::Halted { script: Some(script), more } => {
                phrase!("notice-script-halted", script = plain(script), more = more)
            }
            Self::Halted { script: None, more } => phrase!("notice-template-halted", more = more),
            Self::PieceFailed { name, cause, more } => {
                phrase!("notice-piece-failed", name = quoted(name), cause = quoted(&language.say(cause)), more = more)
            }
            Self::Clash { detail } => Phrase::Verbatim(plain(&language.say(detail))),
            Self::BeganAfresh => phrase!("notice-began-afresh"),
            Self::Overruled { variables } => phrase!("notice-overruled", variables = listed(variables)),
            Self::LeftBehind { variables } => phrase!("notice-left-behind", variables = listed(variables)),
            Self::Inherited { settings } => {
                let names: BTreeSet<_> = settings.iter().map(|setting| language.say(&setting_name(setting))).collect();
                phrase!("notice-inherited", settings = Vec::from_iter(names))
            }
            Self::Forked { session, node } => phrase!("notice-forked", place = format!("{session}/{}", node.0)),
            Self::FirstLineAgain => phrase!("notice-first-line-again"),
            Self::SettingsStayWith { session } => phrase!("notice-settings-stay", session = session.to_string()),
            Self::CommandRanBefore => phrase!("notice-command-ran-before"),
            Self::GreetingIsSites => phrase!("notice-greeting-is-sites"),
            Self::NoGreeting => phrase!("notice-no-greeting"),
            Self::NoSuchGreeting { count } => phrase!("notice-no-such-greeting", count = count),
            Self::CorrectionOutdated => phrase!("notice-correction-outdated"),
            Self::ChaptersFailing => phrase!("notice-chapters-failing"),
            Self::EmbeddingsFailing => phrase!("notice-embeddings-failing"),
            Self::NotAGroup => phrase!("notice-not-a-group"),
            Self::NoSuchMember { members } => {
                phrase!("notice-no-such-member", members = Vec::from_iter(members.iter().map(|name| plain(name))))
            }
            Self::EveryoneMuted => phrase!("notice-everyone-muted"),
            Self::NobodyDue => phrase!("notice-nobody-due"),
            Self::SpeakerSilent { speaker } => phrase!("notice-speaker-silent", speaker = plain(speaker)),
            Self::SpeakerFailed { speaker, cause } => {
                phrase!("notice-speaker-failed", speaker = plain(speaker), cause = quoted(&language.say(cause)))
            }
            Self::ImportOfOtherCharacter => phrase!("notice-import-other-character"),
            Self::ImportSwitchedOff => phrase!("notice-import-switched-off"),
            Self::ImportWithoutGrants => phrase!("notice-import-without-grants"),
            Self::ImportMissingPreset => phrase!("notice-import-missing-preset"),
            Self::ImportWrongTracker { cause } => {
                phrase!("notice-import-tracker", cause = quoted(&language.say(cause)))
            }
        })
    }
}

/// Returns what the player calls a setting.
pub fn setting_name(setting: &Setting) -> Phrase {
    match setting {
        Setting::Note => phrase!("notice-setting-note"),
        Setting::Pins => phrase!("notice-setting-pins"),
        Setting::Persona => phrase!("notice-setting-persona"),
        Setting::Preset => phrase!("notice-setting-preset"),
        Setting::Modules => phrase!("notice-setting-modules"),
        Setting::Mutes => phrase!("notice-setting-mutes"),
        Setting::Tracker => phrase!("notice-setting-tracker"),
        Setting::Choices => phrase!("notice-setting-choices"),
        Setting::Locks => phrase!("notice-setting-locks"),
        Setting::Profile | Setting::Reload => phrase!("notice-setting-profile"),
        Setting::Messages(_) => phrase!("notice-setting-messages"),
        Setting::Chapters | Setting::ChaptersCleared | Setting::Summary(_) => phrase!("notice-setting-chapters"),
        Setting::Values(_) | Setting::Saves | Setting::Imported => phrase!("notice-setting-other"),
    }
}

fn listed(variables: &BTreeSet<String>) -> Phrase {
    let named: Vec<_> = variables.iter().take(MAX_NAMED).map(|path| quoted(path)).collect();
    phrase!("notice-variables", named = named, more = variables.len() - named.len())
}

/// Returns a reason as it is if all of its words are the catalogue's, and otherwise quoted.
fn inert(reason: &Phrase, language: Language) -> String {
    match reason {
        Phrase::Coded(coded) if coded.args.values().all(|value| matches!(value, Argument::Number(_))) => {
            language.say(reason)
        }
        _ => quoted(&language.say(reason)),
    }
}

/// Returns only the letters, digits and plain punctuation of an untrusted name.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric() || " ,.;'-，。；、·".contains(*letter)).collect()
}

/// Returns a model's or a provider's words as a code span, less their middle if they are long.
fn quoted(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= MAX_QUOTED_LETTERS {
        return code_span(text);
    }
    // An error has its subject at the start and its cause at the end.
    let start = String::from_iter(&letters[..MAX_QUOTED_LETTERS / 2]);
    let end = String::from_iter(&letters[letters.len() - MAX_QUOTED_LETTERS / 2..]);
    code_span(&format!("{start}…{end}"))
}
