//! The macros that exist, and how many arguments each takes.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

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
    /// Tavern Helper's `get_*_variable` and `format_*_variable`.
    Show(Scope, Notation),
}

/// A text of the card or the persona that macros can print.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Description,
    Personality,
    Scenario,
    Persona,
    Examples,
    SystemPrompt,
    PostHistory,
    DepthPrompt,
    CreatorNotes,
    Version,
    Greeting,
}

/// One of the player's pronouns, as JanitorAI's cards ask for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pronoun {
    Subject,
    Object,
    Possessive,
    PossessiveAlone,
    Reflexive,
}

/// One of RisuAI's tests of one or two texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogicTest {
    Compare(Comparison),
    And,
    Or,
    Not,
}

/// A comparison of two texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Greater,
    Less,
    GreaterOrEqual,
    LessOrEqual,
}

impl Comparison {
    /// Returns whether it holds. Equality is of the texts, and order is of the numbers that `to_number` reads in them.
    pub fn holds(self, left: &str, right: &str, to_number: fn(&str) -> Option<f64>) -> bool {
        let order = || to_number(left)?.partial_cmp(&to_number(right)?);
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Greater => order().is_some_and(|order| order.is_gt()),
            Self::Less => order().is_some_and(|order| order.is_lt()),
            Self::GreaterOrEqual => order().is_some_and(|order| order.is_ge()),
            Self::LessOrEqual => order().is_some_and(|order| order.is_le()),
        }
    }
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
    /// `||` and `??`, or `||=` and `??=`.
    Fallback {
        if_falsy: bool,
        assigns: bool,
    },
    Compare(Comparison),
}

impl Operation {
    /// Returns whether it may change the variable.
    pub fn writes(self) -> bool {
        !matches!(
            self,
            Self::Get | Self::GetMember | Self::Has | Self::Compare(_) | Self::Fallback { assigns: false, .. }
        )
    }

    /// Returns the shorthand operator that `text` begins with, and what follows it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let operators = [
            ("++", Self::Step(1)),
            ("--", Self::Step(-1)),
            ("+=", Self::Add),
            ("-=", Self::Subtract),
            ("||=", Self::Fallback { if_falsy: true, assigns: true }),
            ("??=", Self::Fallback { if_falsy: false, assigns: true }),
            ("||", Self::Fallback { if_falsy: true, assigns: false }),
            ("??", Self::Fallback { if_falsy: false, assigns: false }),
            ("==", Self::Compare(Comparison::Equal)),
            ("!=", Self::Compare(Comparison::NotEqual)),
            (">=", Self::Compare(Comparison::GreaterOrEqual)),
            ("<=", Self::Compare(Comparison::LessOrEqual)),
            (">", Self::Compare(Comparison::Greater)),
            ("<", Self::Compare(Comparison::Less)),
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
    ("equal", Macro::Logic(LogicTest::Compare(Comparison::Equal)), 2..=2),
    ("notequal not_equal", Macro::Logic(LogicTest::Compare(Comparison::NotEqual)), 2..=2),
    ("greater", Macro::Logic(LogicTest::Compare(Comparison::Greater)), 2..=2),
    ("less", Macro::Logic(LogicTest::Compare(Comparison::Less)), 2..=2),
    ("greaterequal greater_equal", Macro::Logic(LogicTest::Compare(Comparison::GreaterOrEqual)), 2..=2),
    ("lessequal less_equal", Macro::Logic(LogicTest::Compare(Comparison::LessOrEqual)), 2..=2),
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

/// The macros for chat variables, each with its number of arguments. Each has a twin for the global scope, with
/// `globalvar` in place of `var`.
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
            let global_name = name.replace("var", "globalvar");
            by_name.insert(global_name, (Macro::Variable(Scope::Global, operation), count..=count));
        }
    }
    for scope in Scope::ALL {
        for (verb, notation) in [("get", Notation::Json), ("format", Notation::Yaml)] {
            by_name.insert(format!("{verb}_{}_variable", scope.as_str()), (Macro::Show(scope, notation), 1..=1));
        }
    }
    by_name
});

/// Returns the macro of that name in any case, and how many arguments it takes.
pub fn lookup(name: &str) -> Option<(Macro, RangeInclusive<usize>)> {
    // Only in lower case does it divide an `if`.
    if name == "else" {
        return Some((Macro::Else, 0..=1));
    }
    BY_NAME.get(&name.to_ascii_lowercase()).cloned()
}

/// Returns the known name that `name` is most likely a typo of, if any is close.
pub fn nearest_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let max_distance = if name.len() < 6 { 1 } else { 2 };
    let candidates = BY_NAME.keys().filter(|known| known.len() > 2 && known.len().abs_diff(name.len()) <= max_distance);
    let (distance, nearest) = candidates.map(|known| (strsim::osa_distance(known, &name), known.as_str())).min()?;
    if distance <= max_distance { Some(nearest) } else { None }
}
