//! The lines that are suggested to the player, numbered below a reply.

use std::sync::Arc;

/// A pattern for each line that [`numbered_choices`] writes. It ends where any other addition would begin.
pub const CHOICE_PATTERN: &str = r"▸\s*`[1-9]`[^\n▸<\[]*";

/// Returns a paragraph for each choice.
pub fn numbered_choices(choices: &[Arc<str>]) -> String {
    choices.iter().zip(1..).map(|(choice, number)| format!("\n\n▸ `{number}` {}", inert_line(choice))).collect()
}

/// Returns a model's words on one line, with look-alikes for the letters that could open a tag, a link or code.
pub fn inert_line(text: &str) -> String {
    let inert = |letter| match letter {
        '<' => '‹',
        '>' | '▸' => '›',
        '[' => '(',
        ']' => ')',
        '`' => '\'',
        other => other,
    };
    Vec::from_iter(text.split_whitespace()).join(" ").chars().map(inert).collect()
}

#[test]
fn choices_are_taken_out_whole_and_leave_what_follows() {
    let choices = ["I *wave*. <img src=x> ![a](b)", "▸ `2` I\ngo."].map(Arc::from);
    let pattern = regex::Regex::new(&format!(r"\s*(?:{CHOICE_PATTERN})")).unwrap();
    let written = numbered_choices(&choices);
    assert!(!written.contains(['<', '[']), "{written}");
    assert_eq!(pattern.replace_all(&format!("Hm.{written}\n\nMore."), ""), "Hm.\n\nMore.");
    assert_eq!(pattern.replace_all(&format!("Hm.{written} [//]: # (x)").replace('\n', " "), ""), "Hm.[//]: # (x)");
}
