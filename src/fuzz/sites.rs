//! The target for what a roleplay site sends.

use crate::assemble::update_client_text;
use crate::chat::{ClientPrompt, ClientText, Message};
use crate::content::Role;
use crate::session::site::{self, Character};

/// Reads texts, each ended by a `|`, as one request's system text and lines, and then as a system text a request.
pub fn sites(text: &str) {
    let texts: Vec<_> = text.split('|').collect();
    take_apart(texts[0], &texts[1..], Character::OfCard);
    take_apart(texts[0], &texts[1..], Character::OfClient);
    split_lines(&texts);
}

/// Asserts that a request loses no message but a full stop, and that nothing is taken out of it that was not there.
fn take_apart(system: &str, lines: &[&str], character: Character) {
    let mut sent = vec![Message::new(Role::System, system)];
    for line in lines {
        sent.extend([Message::new(Role::User, *line), Message::new(Role::Assistant, *line)]);
    }
    let mut left = sent.clone();
    let Some(parts) = site::take_apart(&mut left, character) else { return assert_eq!(left, sent) };
    if parts.had_full_stop {
        assert_eq!(sent.remove(1).text.trim(), ".");
    }
    assert_eq!(left.len(), sent.len());
    for (left, sent) in left.iter().zip(&sent) {
        assert!(left == sent || (sent.role == Role::User && sent.text.contains(&*left.text)));
    }
    let newest = lines.last().copied().unwrap_or_default();
    assert!(newest.trim_end().ends_with(&parts.note));
    assert!(newest.starts_with(parts.speaker.as_deref().unwrap_or_default()));
    assert!(system.contains(&parts.names.character));
    assert!(parts.names.user.is_empty() || lines.iter().any(|line| line.starts_with(&parts.names.user)));
}

/// Asserts that the steady and the moving text together hold just what was sent, and that the steady never grows.
fn split_lines(systems: &[&str]) {
    let mut known = ClientText::default();
    for system in systems {
        let sent = ClientPrompt { system: system.to_string(), ..ClientPrompt::default() };
        let now = update_client_text(&known, &sent);
        assert_eq!(now.system(), *system);
        assert_eq!(update_client_text(&now, &sent), now);

        let steady = now.steady.as_deref().unwrap_or_default();
        assert!(known.steady.is_none_or(|earlier| steady.len() <= earlier.len()));
        let moving: String = now.runs.iter().filter(|run| run.moves).map(|run| &*run.text).collect();
        assert_eq!(sorted_letters(&format!("{steady}{moving}")), sorted_letters(system));
        known = now;
    }
}

fn sorted_letters(text: &str) -> Vec<char> {
    let mut letters: Vec<_> = text.chars().filter(|letter| !letter.is_whitespace()).collect();
    letters.sort_unstable();
    letters
}
