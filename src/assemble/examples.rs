//! Example dialogue, cut into the messages that SillyTavern makes of it.

use std::sync::Arc;

use super::block::{Block, BlockKind, Piece};
use crate::content::Role;
use crate::text::{Vocabulary, example_blocks};

/// Returns a separator for each `<START>` section, and a message for each change of speaker in it.
pub fn blocks(source: &Piece, separator: Option<&Piece>, names: &Vocabulary) -> Vec<Block> {
    let mut blocks = Vec::new();
    // The lines and their separator stay together.
    let source = &Piece { moves: source.moves || separator.is_some_and(|separator| separator.moves), ..source.clone() };
    for section in example_blocks(source.text.trim()) {
        let separator = separator.map(|separator| source.with_text(separator.text.clone()));
        blocks.push(Block { kind: BlockKind::ExampleSeparator, ..Block::of(Role::System, separator) });
        for (speaker, lines) in speeches(section, names) {
            let by_user = *speaker == names.user;
            let text = lines.join("\n").replacen(&format!("{speaker}:"), "", 1);
            let (speaker, text) = match names.members.as_slice() {
                [] => (Some(Arc::clone(speaker)), text.trim().to_owned()),
                _ => (None, format!("{speaker}: {}", text.trim())),
            };
            let kind = BlockKind::ExampleLine { by_user, speaker };
            blocks.push(Block { kind, ..Block::of(Role::System, [source.with_text(text)]) });
        }
    }
    blocks
}

/// Returns the runs of lines that one speaker says.
///
/// Lines before the first speaker belong to that speaker; with no speaker at all they are lost.
fn speeches<'a>(section: &'a str, names: &'a Vocabulary) -> Vec<(&'a Arc<str>, Vec<&'a str>)> {
    let mut speeches = Vec::<(&Arc<str>, Vec<&str>)>::new();
    let mut unclaimed = Vec::new();
    for line in section.lines() {
        let opens_line = |name: &&Arc<str>| line.strip_prefix(&***name).is_some_and(|rest| rest.starts_with(':'));
        let speaker = [&names.user, &names.character].into_iter().chain(&names.members).find(opens_line);
        if let Some(speaker) = speaker.filter(|speaker| speeches.last().is_none_or(|(last, _)| last != speaker)) {
            speeches.push((speaker, std::mem::take(&mut unclaimed)));
        }
        speeches.last_mut().map_or(&mut unclaimed, |(_, lines)| lines).push(line);
    }
    speeches
}
