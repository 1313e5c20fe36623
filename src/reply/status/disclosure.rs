//! What of the game state a player may be shown unasked.
//!
//! An author who draws a panel has chosen what the player sees. Without one, only the names of the variables tell.

use std::sync::LazyLock;

use regex::{Regex, regex};
use serde_json::Value;

use crate::chat::{STAT_DATA, VariablePath};
use crate::text::{Rules, View, without_keys};

/// A word for a secret in a key, as in `hidden_agenda` or `mySecrets`, and not `secretary`.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let lower = "secrets?|hidden|concealed|spoilers?";
    let capitalised = "Secrets?|Hidden|Concealed|Spoilers?";
    let others = "秘密|隐藏|隱藏|机密|機密|隠し|비밀|(?i:секрет(?:ы|н|$)|скрыт)";
    Regex::new(&format!(r"(?:(?:^|[^A-Za-z])(?i:{lower})|{capitalised})(?:[^a-z]|$)|{others}"))
        .expect("a valid pattern")
});

/// Decides which values a status shows.
#[derive(Default)]
pub struct Disclosure {
    /// `None` for a cast that has no panel.
    panel: Option<PanelSource>,
}

/// What a cast's panels are made of.
#[derive(Default)]
struct PanelSource {
    /// What macros print, each with all that is under it.
    printed: Vec<VariablePath>,
    /// The panels that read the state in a script.
    code: String,
}

impl Disclosure {
    /// Finds the panels among the display rules: those that read the state, or draw in the place of MVU's status bar.
    pub fn new(rules: &Rules) -> Self {
        let printed_path = regex!(r"(?i)\{\{\s*(?:get|format)_message_variable\s*::\s*stat_data\.?([^}]*)\}\}");
        let reads_state = regex!(r"stat_data|get(?:All)?Variables|Mvu\.");
        let mut panel: Option<PanelSource> = None;
        for rule in rules.of_view(View::Display).map(|compiled| &compiled.rule) {
            let is_status_bar = rule.find.contains("StatusPlaceHolderImpl") && !rule.replace.trim().is_empty();
            if !is_status_bar && !reads_state.is_match(&rule.replace) {
                continue;
            }
            let source = panel.get_or_insert_default();
            let paths = printed_path.captures_iter(&rule.replace).map(|found| VariablePath::parse(&found[1]));
            source.printed.extend(paths);
            let rest = printed_path.replace_all(&rule.replace, "");
            if reads_state.is_match(&rest) {
                source.code += &regex!(r"(?is)<style.*?</style>").replace_all(&rest, "");
            }
        }
        Self { panel }
    }

    /// Returns whether the cast draws its state itself.
    pub fn has_panel(&self) -> bool {
        self.panel.is_some()
    }

    /// Returns the game state less what a player is not to see.
    pub fn shown(&self, data: &Value) -> Value {
        match &self.panel {
            None => without_keys(data, is_secret),
            Some(panel) => panel.named_in(data, &[], CodeReach::Named).unwrap_or_default(),
        }
    }
}

/// Whether a panel's code names every key on the way to a value.
#[derive(Clone, Copy, PartialEq)]
enum CodeReach {
    Named,
    Never,
}

impl PanelSource {
    /// Returns what the panels name of the value at `path`, if anything.
    fn named_in(&self, value: &Value, path: &[String], reach: CodeReach) -> Option<Value> {
        // A macro may name the value of a pair, or an item of a list.
        let is_printed =
            |printed: &VariablePath| path.starts_with(&printed.0) || (value.is_array() && printed.0.starts_with(path));
        if self.printed.iter().any(is_printed) {
            return Some(value.clone());
        }
        let is_reached = reach == CodeReach::Named;
        let Value::Object(members) = value else { return is_reached.then(|| without_keys(value, is_secret)) };
        let is_named: Vec<_> = members.keys().map(|key| is_reached && self.code_names(key)).collect();
        // Code that names an object and none of its members goes through them all, as through a bag.
        let is_listed = is_reached && !path.is_empty() && !is_named.contains(&true);
        let mut shown = serde_json::Map::new();
        for ((key, member), is_named) in members.iter().zip(is_named) {
            let reach = if is_named || (is_listed && !is_secret(key)) { CodeReach::Named } else { CodeReach::Never };
            if let Some(member) = self.named_in(member, &[path, std::slice::from_ref(key)].concat(), reach) {
                shown.insert(key.clone(), member);
            }
        }
        if is_listed || !shown.is_empty() { Some(shown.into()) } else { None }
    }

    /// Returns whether the key stands in the code as a property or a string, and not merely in a sentence.
    fn code_names(&self, key: &str) -> bool {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_name = |(at, _): (usize, &str)| {
            let before = &self.code[..at];
            let is_member = before.ends_with(['.', '\'', '"', '`', '/']) || before.trim_end().ends_with(['{', ',']);
            is_member && !self.code[at + key.len()..].starts_with(is_word)
        };
        !key.is_empty() && key != STAT_DATA && self.code.match_indices(key).any(is_name)
    }
}

fn is_secret(key: &str) -> bool {
    key.starts_with(['$', '_']) || SECRET_NAME.is_match(key)
}
