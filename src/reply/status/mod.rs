//! The game state in Markdown: a line of what changed, or a table.
//!
//! A model writes the values, so each goes in a code span from which nothing can break out.

mod disclosure;
mod rows;

#[cfg(test)]
mod tests;

use serde_json::Value;

use crate::chat::Roll;
use crate::text::Vocabulary;
use crate::words::{Language, Phrase, phrase};
pub use disclosure::Disclosure;
pub(super) use rows::{NOTHING, describe, status_rows};
use rows::{RowChange, StatusRow};

/// A pattern for all that [`changes_line`], [`roll_line`] and [`state_table`] write, however a client spaces the parts.
pub const STATUS_PATTERN: &str = concat!(
    r"◈\s*`[^`\n]*`(?:\s*·\s*`[^`\n]*`)*",
    // A table has headings in any language. Its rows of code spans tell it from one of a model's own.
    r"|\|\s*◈[^|`\n]*\|[^|`\n]*\|\s*\|[ |:-]+\|(?:\s*\|\s*`[^`\n]*`\s*\|\s*`[^`\n]*`\s*\|)+",
    // Stored fingerprints leave out the head that releases up to 0.2.0 wrote, even where it has lost its rows.
    r"|\|\s*◈ State\s*\|\s*Value\s*\|\s*\|[ |:-]+\|",
);
const MAX_CHANGES: usize = 8;
const MAX_TABLE_ROWS: usize = 30;
const MAX_NAME_LETTERS: usize = 48;
const MAX_VALUE_LETTERS: usize = 60;
const BAR_CELLS: usize = 10;

/// Returns a line such as ``◈ `hp 50 → 45` ``, or `None` if nothing that a player may see has changed.
pub fn changes_line(before: &Value, after: &Value, names: &Vocabulary, language: Language) -> Option<String> {
    line_of_changes(&change_texts(&status_rows(before, after), names), language)
}

/// Returns each change among the rows, as in `hp 50 → 45`.
pub(super) fn change_texts(rows: &[StatusRow], names: &Vocabulary) -> Vec<String> {
    let changed = rows.iter().filter(|row| row.change.is_some());
    changed.map(|row| format!("{} {}", name_of(row, names), value_of(row, names))).collect()
}

/// Returns the first few changes as one line, or `None` if there are none.
pub(super) fn line_of_changes(changes: &[String], language: Language) -> Option<String> {
    let more = changes.len().saturating_sub(MAX_CHANGES);
    let more = (more > 0).then(|| language.say(&phrase!("reply-more-changes", count = more)));
    (!changes.is_empty()).then(|| line_of(changes.iter().take(MAX_CHANGES).cloned().chain(more)))
}

/// Returns a line such as ``◈ `🎲 1d20+3 = 14 vs 12` · `success` · `[11] + 3` ``.
pub fn roll_line(roll: &Roll, language: Language) -> String {
    let outcome = roll.is_success().map(|is_success| language.say(&outcome_of_roll(is_success)));
    let working = Some(roll.working.clone()).filter(|working| !working.is_empty());
    line_of([roll.to_string()].into_iter().chain(outcome).chain(working))
}

/// Returns the word for how a roll went.
pub fn outcome_of_roll(is_success: bool) -> Phrase {
    if is_success { phrase!("reply-roll-success") } else { phrase!("reply-roll-failure") }
}

fn line_of(parts: impl Iterator<Item = String>) -> String {
    format!("◈ {}", Vec::from_iter(parts.map(|part| code_span(&part))).join(" · "))
}

/// Returns the two lines that open a table of the state.
pub(super) fn table_head(language: Language) -> String {
    let [name, value] =
        [phrase!("reply-state-heading"), phrase!("reply-value-heading")].map(|head| language.say(&head));
    format!("| ◈ {name} | {value} |\n|---|---|")
}

/// Returns a table of the state, or `None` if it is empty. Changed values are the last to be left out of a long one.
pub fn state_table(before: &Value, after: &Value, names: &Vocabulary, language: Language) -> Option<String> {
    let mut rows = status_rows(before, after);
    rows.retain(|row| row.change.is_some() || row.value != NOTHING);
    if rows.is_empty() {
        return None;
    }
    let left_out = rows.len().saturating_sub(MAX_TABLE_ROWS);
    limit_rows(&mut rows, MAX_TABLE_ROWS, |row| row.change.is_some());

    let mut table = table_head(language);
    for row in &rows {
        let value = match row.change {
            Some(RowChange::Items { .. }) => format!("{} ({})", clipped(&row.value, names), value_of(row, names)),
            _ => format!("{}{}", row.level.map(bar).unwrap_or_default(), value_of(row, names)),
        };
        table += &format!("\n| {} | {} |", code_span(&name_of(row, names)), code_span(&value));
    }
    if left_out > 0 {
        let more = language.say(&phrase!("reply-more-rows", count = left_out));
        table += &format!("\n| `{more}` | `/rp state` |");
    }
    Some(table)
}

/// Keeps at most `limit` rows, in their order. Those that have changed are the last to go.
pub(super) fn limit_rows<T>(rows: &mut Vec<T>, limit: usize, is_changed: impl Fn(&T) -> bool) {
    let room_for_others = limit.saturating_sub(rows.iter().filter(|row| is_changed(row)).count());
    let mut others = 0;
    rows.retain(|row| {
        if is_changed(row) {
            return true;
        }
        others += 1;
        others <= room_for_others
    });
    rows.truncate(limit);
}

/// Returns the path, less its beginning if it is long.
fn name_of(row: &StatusRow, names: &Vocabulary) -> String {
    let name = names.fill_names(&row.path.join("."));
    match name.char_indices().nth_back(MAX_NAME_LETTERS) {
        Some((at, _)) => format!("…{}", &name[at..]),
        None => name,
    }
}

fn value_of(row: &StatusRow, names: &Vocabulary) -> String {
    match &row.change {
        None => clipped(&row.value, names),
        Some(RowChange::From(old)) => format!("{} → {}", clipped(old, names), clipped(&row.value, names)),
        Some(RowChange::Items { gained, lost }) => {
            let gained = gained.iter().map(|item| format!("+{item}"));
            let lost = lost.iter().map(|item| format!("−{item}"));
            clipped(&gained.chain(lost).collect::<Vec<_>>().join(", "), names)
        }
    }
}

fn clipped(value: &str, names: &Vocabulary) -> String {
    shortened(&names.fill_names(value))
}

/// Returns a value, less its end if it is long.
pub(super) fn shortened(value: &str) -> String {
    match value.char_indices().nth(MAX_VALUE_LETTERS) {
        Some((at, _)) => format!("{}…", &value[..at]),
        None => value.into(),
    }
}

/// Returns a bar of text that is so full, and a space.
pub(super) fn bar(level: f64) -> String {
    let filled = (level.clamp(0.0, 1.0) * BAR_CELLS as f64).round() as usize;
    format!("{}{} ", "█".repeat(filled), "░".repeat(BAR_CELLS - filled))
}

/// Returns untrusted text as a code span. Letters that could end it or its table cell become look-alikes, and so does
/// the `<` of a tag, since clients search a whole message for `<think>` and the like.
pub fn code_span(text: &str) -> String {
    let mut span = String::from('`');
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        span.push(match letter {
            '`' => '\'',
            '|' => '¦',
            '<' if letters.peek().is_some_and(|next| next.is_alphabetic() || "/!?|".contains(*next)) => '‹',
            _ if letter.is_whitespace() || letter.is_control() => ' ',
            _ => letter,
        });
    }
    span + "`"
}
