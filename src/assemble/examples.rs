//! Example dialogue, cut into the messages that SillyTavern makes of it.

use super::block::{Block, Kind, Piece};
use crate::content::Role;
use crate::text::{Vocabulary, example_blocks};

/// Each `<START>` section of a piece becomes a separator and a message for each change of speaker.
pub fn blocks(source: &Piece, separator: Option<&Piece>, names: &Vocabulary) -> Vec<Block> {
    let mut blocks = Vec::new();
    for section in example_blocks(source.text.trim()) {
        let separator = separator.map(|separator| Piece {
            moves: source.moves || separator.moves,
            ..source.with_text(separator.text.clone())
        });
        blocks.push(Block { kind: Kind::ExampleSeparator, ..Block::of(Role::System, separator) });
        for (by_user, lines) in speeches(section, names) {
            let speaker = if by_user { &names.user } else { &names.character };
            let text = lines.join("\n").replacen(&format!("{speaker}:"), "", 1);
            let kind = Kind::ExampleLine { by_user, speaker: speaker.clone() };
            blocks.push(Block { kind, ..Block::of(Role::System, [source.with_text(text.trim())]) });
        }
    }
    blocks
}

/// Lines before the first speaker belong to that speaker; with no speaker at all they are lost.
fn speeches<'a>(section: &'a str, names: &Vocabulary) -> Vec<(bool, Vec<&'a str>)> {
    let (mut speeches, mut unclaimed) = (Vec::<(bool, Vec<&str>)>::new(), Vec::new());
    for line in section.lines() {
        let opens_with = |name: &str| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(':'));
        let by_user = if opens_with(&names.user) { Some(true) } else { opens_with(&names.character).then_some(false) };
        if let Some(by_user) = by_user.filter(|by_user| speeches.last().is_none_or(|(last, _)| last != by_user)) {
            speeches.push((by_user, std::mem::take(&mut unclaimed)));
        }
        speeches.last_mut().map_or(&mut unclaimed, |(_, lines)| lines).push(line);
    }
    speeches
}
