//! The macros that exist, and how many arguments each takes.

use std::ops::RangeInclusive;

use super::Field;
use crate::chat::Scope;
use crate::content::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Macro {
    Character,
    User,
    Field(Field),
    FormattedExamples,
    Original,
    Outlet,
    Match,
    Constant(&'static str),
    Repeat(&'static str),
    Comment,
    HiddenKey,
    Trim,
    Reverse,
    If,
    Else,
    Random,
    Pick,
    Roll,
    Model,
    MaxContext,
    MaxPrompt,
    MaxResponse,
    GenerationType,
    LastMessage(Option<Role>),
    LastMessageId,
    ChatRange,
    Clock(&'static str),
    Time,
    DateFormat,
    IdleDuration,
    TimeDiff,
    Variable(Scope, Operation),
    /// Tavern Helper's readers, as JSON or as YAML.
    Show {
        scope: Scope,
        as_yaml: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Get,
    Has,
    Set,
    /// One member of a variable that holds a JSON object or list.
    GetMember,
    SetMember,
    Add,
    Subtract,
    Step(i8),
    Delete,
    /// `||` and `??`, and with `keeps` their assigning forms.
    Fallback {
        if_falsy: bool,
        keeps: bool,
    },
    /// Holds the results that count as true: for less, equal and greater.
    Compare([bool; 3]),
}

impl Operation {
    pub fn writes(self) -> bool {
        !matches!(
            self,
            Self::Get | Self::GetMember | Self::Has | Self::Compare(_) | Self::Fallback { keeps: false, .. }
        )
    }

    /// The shorthand operator that `text` begins with, and what follows it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let operators = [
            ("++", Self::Step(1)),
            ("--", Self::Step(-1)),
            ("+=", Self::Add),
            ("-=", Self::Subtract),
            ("||=", Self::Fallback { if_falsy: true, keeps: true }),
            ("??=", Self::Fallback { if_falsy: false, keeps: true }),
            ("||", Self::Fallback { if_falsy: true, keeps: false }),
            ("??", Self::Fallback { if_falsy: false, keeps: false }),
            ("==", Self::Compare([false, true, false])),
            ("!=", Self::Compare([true, false, true])),
            (">=", Self::Compare([false, true, true])),
            ("<=", Self::Compare([true, true, false])),
            (">", Self::Compare([false, false, true])),
            ("<", Self::Compare([true, false, false])),
            ("=", Self::Set),
        ];
        operators.into_iter().find_map(|(symbol, operation)| Some((operation, text.strip_prefix(symbol)?)))
    }
}

pub fn lookup(name: &str) -> Option<(Macro, RangeInclusive<usize>)> {
    // Only in lower case does it divide an `if`.
    if name == "else" {
        return Some((Macro::Else, 0..=1));
    }
    let name = name.to_ascii_lowercase();
    let bare = |found| Some((found, 0..=0));
    match name.as_str() {
        "char" | "group" | "groupnotmuted" | "charifnotgroup" => bare(Macro::Character),
        "user" | "notchar" => bare(Macro::User),
        "description" | "chardescription" => bare(Macro::Field(Field::Description)),
        "personality" | "charpersonality" => bare(Macro::Field(Field::Personality)),
        "scenario" | "charscenario" => bare(Macro::Field(Field::Scenario)),
        "persona" => bare(Macro::Field(Field::Persona)),
        "mesexamplesraw" => bare(Macro::Field(Field::Examples)),
        "mesexamples" => bare(Macro::FormattedExamples),
        "charprompt" => bare(Macro::Field(Field::SystemPrompt)),
        "charinstruction" => bare(Macro::Field(Field::PostHistory)),
        "chardepthprompt" => bare(Macro::Field(Field::DepthPrompt)),
        "creatornotes" | "charcreatornotes" => bare(Macro::Field(Field::CreatorNotes)),
        "charversion" | "char_version" | "version" => bare(Macro::Field(Field::Version)),
        "charfirstmessage" | "greeting" => Some((Macro::Field(Field::Greeting), 0..=1)),
        "original" => bare(Macro::Original),
        "outlet" => Some((Macro::Outlet, 1..=1)),
        "match" => Some((Macro::Match, 0..=1)),
        "noop" | "else" | "input" | "summary" | "authorsnote" | "charauthorsnote" | "defaultauthorsnote" => {
            bare(Macro::Constant(""))
        }
        "firstincludedmessageid" | "lastswipeid" | "currentswipeid" => bare(Macro::Constant("")),
        "firstdisplayedmessageid" => bare(Macro::Constant("0")),
        "chatstart" => bare(Macro::Constant("***")),
        "hasextension" => Some((Macro::Constant("false"), 1..=1)),
        "ismobile" => bare(Macro::Constant("false")),
        "newline" => Some((Macro::Repeat("\n"), 0..=1)),
        "space" => Some((Macro::Repeat(" "), 0..=1)),
        "//" | "comment" => Some((Macro::Comment, 0..=1)),
        "banned" => Some((Macro::Comment, 1..=1)),
        "hidden_key" => Some((Macro::HiddenKey, 1..=1)),
        "trim" => Some((Macro::Trim, 0..=1)),
        "reverse" => Some((Macro::Reverse, 1..=1)),
        "if" => Some((Macro::If, 2..=2)),
        "random" => Some((Macro::Random, 0..=usize::MAX)),
        "pick" => Some((Macro::Pick, 0..=usize::MAX)),
        "roll" => Some((Macro::Roll, 1..=1)),
        "model" => bare(Macro::Model),
        "maxcontext" | "maxcontexttokens" => bare(Macro::MaxContext),
        "maxprompt" | "maxprompttokens" => bare(Macro::MaxPrompt),
        "maxresponse" | "maxresponsetokens" => bare(Macro::MaxResponse),
        "lastgenerationtype" => bare(Macro::GenerationType),
        "lastmessage" | "lastchatmessage" => bare(Macro::LastMessage(None)),
        "lastusermessage" => bare(Macro::LastMessage(Some(Role::User))),
        "lastcharmessage" => bare(Macro::LastMessage(Some(Role::Assistant))),
        "lastmessageid" => bare(Macro::LastMessageId),
        "allchatrange" => bare(Macro::ChatRange),
        "time" => Some((Macro::Time, 0..=1)),
        "date" => bare(Macro::Clock("LL")),
        "weekday" => bare(Macro::Clock("dddd")),
        "isotime" => bare(Macro::Clock("HH:mm")),
        "isodate" => bare(Macro::Clock("YYYY-MM-DD")),
        "datetimeformat" => Some((Macro::DateFormat, 1..=1)),
        "idleduration" | "idle_duration" => bare(Macro::IdleDuration),
        "timediff" => Some((Macro::TimeDiff, 2..=2)),
        other => variable_macro(other).or_else(|| show_macro(other)),
    }
}

fn variable_macro(name: &str) -> Option<(Macro, RangeInclusive<usize>)> {
    let scope = if name.contains("global") { Scope::Global } else { Scope::Chat };
    let (operation, arguments) = match name.replacen("globalvar", "var", 1).as_str() {
        "getvar" => (Operation::Get, 1),
        "hasvar" | "varexists" => (Operation::Has, 1),
        "setvar" => (Operation::Set, 2),
        "getvarkey" => (Operation::GetMember, 2),
        "setvarkey" => (Operation::SetMember, 3),
        "addvar" => (Operation::Add, 2),
        "incvar" => (Operation::Step(1), 1),
        "decvar" => (Operation::Step(-1), 1),
        "deletevar" | "flushvar" => (Operation::Delete, 1),
        _ => return None,
    };
    Some((Macro::Variable(scope, operation), arguments..=arguments))
}

fn show_macro(name: &str) -> Option<(Macro, RangeInclusive<usize>)> {
    let (verb, scope) = name.strip_suffix("_variable")?.split_once('_')?;
    let scope = Scope::named(scope).filter(|_| matches!(verb, "get" | "format"))?;
    Some((Macro::Show { scope, as_yaml: verb == "format" }, 1..=1))
}
