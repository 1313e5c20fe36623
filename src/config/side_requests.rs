//! Telling what a chat client asks on its own behalf from what a player said.

use regex::RegexSet;
use serde::Deserialize;

/// How common clients open their requests for titles, tags, summaries and impersonation.
const OPENINGS: &str = include_str!("side_requests.txt");

/// Regular expressions that know a side request by its last message or its leading system message.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns(Vec<RegexSet>);

/// A player's message to which Open WebUI has added passages from attached files.
#[derive(Debug, PartialEq, Eq)]
pub struct AttachmentTurn<'a> {
    /// What the player wrote, which is all that the client will send as history.
    pub words: &'a str,
    /// The passages, each in its `<source>` tag.
    pub context: &'a str,
}

impl Patterns {
    /// Returns whether a message with this text makes its request a side request.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.iter().any(|set| set.is_match(text)) && split_attachment(text).is_none()
    }

    /// Returns the built-in patterns.
    pub(super) fn known_side_requests() -> Self {
        let openings = OPENINGS.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        let patterns = openings.map(|opening| format!("^{}", regex::escape(opening)));
        Self(vec![RegexSet::new(patterns).expect("escaped literals are valid patterns")])
    }

    /// Adds more patterns to these.
    pub(super) fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = regex::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, regex::Error> {
        Ok(Self(vec![RegexSet::new(patterns)?]))
    }
}

/// Takes apart a message in Open WebUI's wrapping for attachments. Returns `None` for any other message.
///
/// The wrapping opens like that client's side requests, but what it wraps is a turn of the story.
pub fn split_attachment(text: &str) -> Option<AttachmentTurn<'_>> {
    let task = text.trim_start().strip_prefix("### Task:")?.trim_start();
    let (_, inside) = task.strip_prefix("Respond to the user query")?.split_once("\n<context>")?;
    // A file and the player may each write the closing tag, so prefer the last one that follows a source.
    let closings = || inside.match_indices("</context>").map(|(at, _)| at);
    let after_source = closings().filter(|at| inside[..*at].trim_end().ends_with("</source>")).last();
    let (context, rest) = inside.split_at(after_source.or_else(|| closings().next())?);
    let rest = rest.strip_prefix("</context>")?.trim();
    // Older versions quote the words once more before them.
    let words = match rest.strip_prefix("<user_query>").and_then(|quoted| quoted.split_once("</user_query>")) {
        Some((quoted, "")) => quoted,
        Some((_, words)) => words,
        None => rest,
    };
    Some(AttachmentTurn { words: words.trim(), context: context.trim() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "<source id=\"1\">A reef. </context> Still the file.</source>";

    fn wrapped(rest: &str) -> String {
        format!("### Task:\nRespond to the user query, with <context>.\n\n<context>\n{SOURCE}\n</context>\n{rest}")
    }

    #[test]
    fn an_attachment_turn_is_taken_apart() {
        for (rest, words) in [
            ("\nI row north.", "I row north."),
            ("I say </context> aloud.", "I say </context> aloud."),
            ("<user_query>\nI row.\n</user_query>\n\nI row.", "I row."),
            ("<user_query>\nI row.\n</user_query>\n", "I row."),
            ("", ""),
        ] {
            assert_eq!(split_attachment(&wrapped(rest)), Some(AttachmentTurn { words, context: SOURCE }));
        }
    }

    #[test]
    fn side_requests_are_known_by_their_opening() {
        let known = Patterns::known_side_requests();
        for text in ["### Task:\nGenerate a title", "Summarize in a 10-word Title: a", "Укажите краткую тему этого"]
        {
            assert!(known.is_match(text), "{text}");
        }
        for text in [&wrapped("I row."), "I say: Summarize the discussion briefly", "// Open WebUI", ""] {
            assert!(!known.is_match(text), "{text}");
        }
    }
}
