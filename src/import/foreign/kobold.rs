//! KoboldAI Lite's saves, in which a chat is one long text.

use regex::Regex;

use super::plain_message;
use crate::content::{Note, Role, Transcript, TranscriptMessage};
use crate::import::fields::Fields;
use crate::import::{ImportError, Report, Result};
use crate::words::phrase;

const OPPONENT_SEPARATOR: &str = "||$||";
const TAGS: &str = r"\{\{\[(?<tag>(?:INPUT|OUTPUT|SYSTEM)(?:_END)?)\]\}\}";

/// Cuts the text into turns, at its instruct tags or else at the speakers' names.
pub fn read(save: Fields, report: &mut Report) -> Result<Transcript> {
    let text = save.prompt(&["prompt"])? + &save.prompts("actions")?.concat();
    let player = save.label(&["savedsettings.chatname"]).unwrap_or_else(|| "User".into());
    let opponents = save.label(&["savedsettings.chatopponent"]).unwrap_or_else(|| "KoboldAI".into());
    let names: Vec<_> = opponents.split(OPPONENT_SEPARATOR).chain([player.as_str()]).map(regex::escape).collect();
    let has_tags = text.contains("{{[INPUT]}}") || text.contains("{{[OUTPUT]}}");
    let openings = if has_tags { TAGS.into() } else { format!(r"(?m)^(?<name>{}):", names.join("|")) };
    let openings = Regex::new(&openings).map_err(|_| ImportError::Invalid(phrase!("import-long-names")))?;

    let mut messages = Vec::new();
    let mut turn = plain_message(Role::Assistant, String::new());
    let mut start = 0;
    for opening in openings.captures_iter(&text) {
        turn.chosen.text = text[start..opening.get_match().start()].trim().into();
        keep_unless_empty(&mut messages, turn);
        let speaker = opening.name("name").map_or("", |name| name.as_str());
        let role = match opening.name("tag").map(|tag| tag.as_str()) {
            Some("INPUT") => Role::User,
            Some("SYSTEM") => Role::System,
            None if speaker == player => Role::User,
            _ => Role::Assistant,
        };
        turn = TranscriptMessage { speaker: speaker.into(), ..plain_message(role, String::new()) };
        start = opening.get_match().end();
    }
    turn.chosen.text = text[start..].trim().into();
    keep_unless_empty(&mut messages, turn);

    if save.get(&["memory"]).is_some() || !save.items(&["worldinfo"]).is_empty() {
        report.warn(phrase!("import-kobold-memory"));
    }
    let note = save.label(&["authorsnote"]).map(|text| Note { text, ..Note::default() });
    Ok(Transcript { user_name: player, note, messages, ..Transcript::default() })
}

fn keep_unless_empty(messages: &mut Vec<TranscriptMessage>, turn: TranscriptMessage) {
    if !turn.chosen.text.is_empty() {
        messages.push(turn);
    }
}
