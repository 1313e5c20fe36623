//! Telling a command from a player's line.

const PREFIX: &str = "/rp";

/// A message that begins with `/rp`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandLine {
    /// In lower case.
    pub name: String,
    pub argument: String,
}

impl CommandLine {
    /// None if the text is not a command.
    pub fn read(text: &str) -> Option<Self> {
        let (prefix, rest) = text.trim_start().split_at_checked(PREFIX.len())?;
        if !prefix.eq_ignore_ascii_case(PREFIX) || rest.starts_with(|letter: char| !letter.is_whitespace()) {
            return None;
        }
        let (name, argument) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest.trim(), ""));
        Some(Self { name: name.to_lowercase(), argument: argument.trim().into() })
    }

    /// What a request with no message of the story means.
    pub fn start() -> Self {
        Self { name: "start".into(), argument: String::new() }
    }

    /// Whether carrying it out needs a provider.
    pub fn calls_model(&self) -> bool {
        self.asks_for_reply() || self.name == "impersonate"
    }

    /// Whether what answers this command is a reply of the story.
    pub fn asks_for_reply(&self) -> bool {
        matches!(self.name.as_str(), "ooc" | "next") && !self.argument.is_empty()
    }
}
