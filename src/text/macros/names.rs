//! The macros that exist, and how many arguments each takes.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::Field;
use super::logic::LogicTest;
use super::scene::Pronoun;
use crate::chat::Scope;
use crate::content::Role;

/// What a macro does, whichever of its names it was called by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Macro {
    Character,
    Group,
    Unmuted,
    Others,
    User,
    Field(Field),
    FormattedExamples,
    Original,
    Outlet,
    Summary,
    AuthorsNote,
    Match,
    Constant(&'static str),
    Repeat(&'static str),
    Comment,
    HiddenKey,
    Trim,
    Reverse,
    If,
    /// RisuAI's `#when`, whose arguments are a condition and whose block follows them.
    When,
    Else,
    Calculate,
    Logic(LogicTest),
    Pronoun(Pronoun),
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
    /// Tavern Helper's readers.
    Show(Scope, Notation),
}

/// How an object or a list is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Json,
    Yaml,
}

/// What a macro does with a variable.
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
    /// Whether it may change the variable.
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

/// Each macro's names in lower case, what it does, and how many arguments it takes, its block included.
const MACROS: &[(&str, Macro, RangeInclusive<usize>)] = &[
    ("char", Macro::Character, 0..=0),
    ("group charifnotgroup", Macro::Group, 0..=0),
    ("groupnotmuted", Macro::Unmuted, 0..=0),
    ("notchar", Macro::Others, 0..=0),
    ("user", Macro::User, 0..=0),
    ("description chardescription", Macro::Field(Field::Description), 0..=0),
    ("personality charpersonality", Macro::Field(Field::Personality), 0..=0),
    ("scenario charscenario", Macro::Field(Field::Scenario), 0..=0),
    ("persona", Macro::Field(Field::Persona), 0..=0),
    ("mesexamplesraw", Macro::Field(Field::Examples), 0..=0),
    ("mesexamples", Macro::FormattedExamples, 0..=0),
    ("charprompt", Macro::Field(Field::SystemPrompt), 0..=0),
    ("charinstruction", Macro::Field(Field::PostHistory), 0..=0),
    ("chardepthprompt", Macro::Field(Field::DepthPrompt), 0..=0),
    ("creatornotes charcreatornotes", Macro::Field(Field::CreatorNotes), 0..=0),
    ("charversion char_version version", Macro::Field(Field::Version), 0..=0),
    ("charfirstmessage greeting", Macro::Field(Field::Greeting), 0..=1),
    ("original", Macro::Original, 0..=0),
    ("summary", Macro::Summary, 0..=0),
    ("authorsnote", Macro::AuthorsNote, 0..=0),
    ("outlet", Macro::Outlet, 1..=1),
    ("match", Macro::Match, 0..=1),
    ("noop else input charauthorsnote defaultauthorsnote", Macro::Constant(""), 0..=0),
    ("firstincludedmessageid lastswipeid currentswipeid", Macro::Constant(""), 0..=0),
    ("firstdisplayedmessageid", Macro::Constant("0"), 0..=0),
    ("chatstart", Macro::Constant("***"), 0..=0),
    ("hasextension", Macro::Constant("false"), 1..=1),
    ("ismobile", Macro::Constant("false"), 0..=0),
    ("newline", Macro::Repeat("\n"), 0..=1),
    ("space", Macro::Repeat(" "), 0..=1),
    ("// comment", Macro::Comment, 0..=1),
    ("banned", Macro::Comment, 1..=1),
    ("hidden_key", Macro::HiddenKey, 1..=1),
    ("trim", Macro::Trim, 0..=1),
    ("reverse", Macro::Reverse, 1..=1),
    ("if", Macro::If, 2..=2),
    ("random", Macro::Random, 0..=usize::MAX),
    ("pick", Macro::Pick, 0..=usize::MAX),
    ("roll", Macro::Roll, 1..=1),
    ("model", Macro::Model, 0..=0),
    ("maxcontext maxcontexttokens", Macro::MaxContext, 0..=0),
    ("maxprompt maxprompttokens", Macro::MaxPrompt, 0..=0),
    ("maxresponse maxresponsetokens", Macro::MaxResponse, 0..=0),
    ("lastgenerationtype", Macro::GenerationType, 0..=0),
    ("lastmessage lastchatmessage", Macro::LastMessage(None), 0..=0),
    ("lastusermessage", Macro::LastMessage(Some(Role::User)), 0..=0),
    ("lastcharmessage", Macro::LastMessage(Some(Role::Assistant)), 0..=0),
    ("lastmessageid", Macro::LastMessageId, 0..=0),
    ("allchatrange", Macro::ChatRange, 0..=0),
    ("time", Macro::Time, 0..=1),
    ("date", Macro::Clock("LL"), 0..=0),
    ("weekday", Macro::Clock("dddd"), 0..=0),
    ("isotime", Macro::Clock("HH:mm"), 0..=0),
    ("isodate", Macro::Clock("YYYY-MM-DD"), 0..=0),
    ("datetimeformat", Macro::DateFormat, 1..=1),
    ("idleduration idle_duration", Macro::IdleDuration, 0..=0),
    ("timediff", Macro::TimeDiff, 2..=2),
    ("when", Macro::When, 2..=usize::MAX),
    ("if_pure", Macro::If, 2..=2),
    ("? calc", Macro::Calculate, 1..=1),
    ("equal", Macro::Logic(LogicTest::Equal), 2..=2),
    ("notequal not_equal", Macro::Logic(LogicTest::NotEqual), 2..=2),
    ("greater", Macro::Logic(LogicTest::Greater), 2..=2),
    ("less", Macro::Logic(LogicTest::Less), 2..=2),
    ("greaterequal greater_equal", Macro::Logic(LogicTest::GreaterOrEqual), 2..=2),
    ("lessequal less_equal", Macro::Logic(LogicTest::LessOrEqual), 2..=2),
    ("and", Macro::Logic(LogicTest::And), 2..=2),
    ("or", Macro::Logic(LogicTest::Or), 2..=2),
    ("not", Macro::Logic(LogicTest::Not), 1..=1),
    ("br", Macro::Constant("\n"), 0..=0),
    ("chat_index chatindex", Macro::LastMessageId, 0..=0),
    ("img image asset emotion", Macro::Constant(""), 1..=1),
    ("sub", Macro::Pronoun(Pronoun::Subject), 0..=0),
    ("obj", Macro::Pronoun(Pronoun::Object), 0..=0),
    ("poss", Macro::Pronoun(Pronoun::Possessive), 0..=0),
    ("poss_p", Macro::Pronoun(Pronoun::PossessiveAlone), 0..=0),
    ("ref", Macro::Pronoun(Pronoun::Reflexive), 0..=0),
];

/// The same for variables. Each has a twin for the global scope, with `globalvar` in place of `var`.
const VARIABLE_MACROS: [(&str, Operation, usize); 9] = [
    ("getvar", Operation::Get, 1),
    ("hasvar varexists", Operation::Has, 1),
    ("setvar", Operation::Set, 2),
    ("getvarkey", Operation::GetMember, 2),
    ("setvarkey", Operation::SetMember, 3),
    ("addvar", Operation::Add, 2),
    ("incvar", Operation::Step(1), 1),
    ("decvar", Operation::Step(-1), 1),
    ("deletevar flushvar", Operation::Delete, 1),
];

static BY_NAME: LazyLock<HashMap<String, (Macro, RangeInclusive<usize>)>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for (names, found, arity) in MACROS {
        by_name.extend(names.split(' ').map(|name| (name.into(), (*found, arity.clone()))));
    }
    for (names, operation, count) in VARIABLE_MACROS {
        for name in names.split(' ') {
            by_name.insert(name.into(), (Macro::Variable(Scope::Chat, operation), count..=count));
            by_name
                .insert(name.replace("var", "globalvar"), (Macro::Variable(Scope::Global, operation), count..=count));
        }
    }
    for scope in Scope::ALL {
        for (verb, notation) in [("get", Notation::Json), ("format", Notation::Yaml)] {
            by_name.insert(format!("{verb}_{}_variable", scope.as_str()), (Macro::Show(scope, notation), 1..=1));
        }
    }
    by_name
});

/// The macro of that name in any case, and how many arguments it takes.
pub fn lookup(name: &str) -> Option<(Macro, RangeInclusive<usize>)> {
    // Only in lower case does it divide an `if`.
    if name == "else" {
        return Some((Macro::Else, 0..=1));
    }
    BY_NAME.get(&name.to_ascii_lowercase()).cloned()
}

/// The known name that `name` is most likely a slip for, if any is close.
pub fn nearest_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let most_slips = if name.len() < 6 { 1 } else { 2 };
    let candidates = BY_NAME.keys().filter(|known| known.len() > 2 && known.len().abs_diff(name.len()) <= most_slips);
    let (slips, nearest) = candidates.map(|known| (strsim::osa_distance(known, &name), known.as_str())).min()?;
    if slips <= most_slips { Some(nearest) } else { None }
}
