//! `/rp remember`, `/rp forget` and `/rp memory`.

use std::sync::Arc;

use super::{CommandReply, refuse, verbatim};
use crate::chat::Chapter;
use crate::live::{Branch, Result};
use crate::memory::{MemoryReport, correct_chapters, current_layout, set_pins};
use crate::store::Store;
use crate::text::Template;

/// Pins a fact.
pub fn remember(branch: &mut Branch, fact: &str) -> Result<CommandReply> {
    if fact.is_empty() {
        return Err(refuse("Write the fact after it, as in `/rp remember My sister is called Isolde`."));
    }
    let names = &branch.cast.game().vocabulary;
    let fact: Arc<str> = Template::fill_names(fact, &names.character, &names.user).into();
    let mut pins = branch.settings.pins.clone();
    if let Some(index) = pins.iter().position(|pin| *pin == fact) {
        return Err(refuse(format!("Nothing was changed, as that is pin {} already.", index + 1)));
    }
    let answer = format!("This is in every prompt now, until `/rp forget {}`:\n\n{}", pins.len() + 1, verbatim(&fact));
    pins.push(fact);
    set_pins(branch, &pins)?;
    Ok(CommandReply::change(answer))
}

/// Removes the pin with this number.
pub fn forget(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    let mut pins = branch.settings.pins.clone();
    if pins.is_empty() {
        return Err(refuse("This story has no pins, so nothing was changed. `/rp remember TEXT` adds one."));
    }
    let Some(index) = index_among(argument, pins.len()) else {
        return Err(refuse(format!("Write a pin's number after it, as in `/rp forget 1`:\n\n{}", numbered(&pins))));
    };
    let removed = pins.remove(index);
    let rest = if pins.is_empty() { "No pin is left.".into() } else { format!("These stay:\n\n{}", numbered(&pins)) };
    set_pins(branch, &pins)?;
    Ok(CommandReply::change(format!("This is no longer pinned:\n\n{}\n\n{rest}", verbatim(&removed))))
}

/// Shows what the story remembers or, given `N TEXT`, corrects a chapter.
pub async fn memory(branch: &mut Branch, argument: &str, store: &Store) -> Result<CommandReply> {
    if argument.is_empty() {
        return Ok(CommandReply::report(describe(&MemoryReport::of(branch, store).await?)));
    }
    let chapters = current_layout(branch).chronicle;
    if chapters.is_empty() {
        return Err(refuse("This story has no chapter to correct yet. `/rp remember TEXT` pins a fact."));
    }
    let (number, text) = argument.split_once(char::is_whitespace).unwrap_or((argument, ""));
    let Some(index) = index_among(number, chapters.len()) else {
        return Err(refuse(format!("Write `/rp memory N TEXT`, where N is a chapter from 1 to {}.", chapters.len())));
    };
    if text.is_empty() {
        return Ok(CommandReply::report(chapter_section(&format!("Chapter {number}"), &chapters[index])));
    }
    let corrected = Chapter { text: text.trim().into(), ..chapters[index] };
    let shown = chapter_section(&format!("Chapter {number}"), &corrected);
    if corrected == chapters[index] {
        return Err(refuse("Nothing was changed, as the chapter says that already."));
    }
    correct_chapters(branch, &[corrected])?;
    Ok(CommandReply::change(format!("The model reads your version from now on.\n\n{shown}")))
}

/// Returns the index of an item that the player counted from 1.
fn index_among(number: &str, count: usize) -> Option<usize> {
    number.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < count)
}

fn numbered(pins: &[impl AsRef<str>]) -> String {
    let lines: Vec<_> = pins.iter().zip(1..).map(|(pin, number)| format!("{number}. {}", pin.as_ref())).collect();
    verbatim(&lines.join("\n"))
}

fn describe(report: &MemoryReport) -> String {
    let mut sections = vec![overview(report)];
    if let Some(cause) = &report.chronicle_failure {
        sections.push(format!("The last chapter failed, and will be tried again:\n\n{}", verbatim(&cause.to_string())));
    }
    if let Some(cause) = &report.embedding_failure {
        sections
            .push(format!("The embedding model failed, and will be tried again:\n\n{}", verbatim(&cause.to_string())));
    }
    sections.push(match report.pins.as_slice() {
        [] => "There are no pins. `/rp remember TEXT` adds one.".into(),
        pins => format!("**Pins**, which `/rp forget N` removes\n\n{}", numbered(pins)),
    });
    if let Some(summary) = &report.summary {
        sections.push(format!("**The summary that came with the chat**\n\n{}", verbatim(summary)));
    }
    for (chapter, number) in report.chapters.iter().zip(1..) {
        sections.push(chapter_section(&format!("Chapter {number}"), chapter));
    }
    if !report.chapters.is_empty() {
        sections.push("`/rp memory N TEXT` gives chapter N another text.".into());
    }
    sections.extend(report.waiting.iter().map(|chapter| chapter_section("Ready for the next cut", chapter)));
    sections.join("\n\n")
}

fn overview(report: &MemoryReport) -> String {
    let reach = match report.cut {
        0 => "The model still reads the whole story.".into(),
        cut => format!("The model no longer reads the first {cut} messages."),
    };
    let means = match (report.has_recall, report.has_chronicle) {
        (true, true) => "What is cut is summarised in chapters, and quoted when it matters.",
        (true, false) => "What is cut is quoted when it matters. The profile's `memory.chronicle` is off.",
        (false, true) => "What is cut is summarised in chapters. The profile's `memory.recall_tokens` is 0.",
        (false, false) => {
            "What is cut is forgotten. To keep it, set the profile's `memory.recall_tokens` and `memory.chronicle`, \
             then send `/rp reload`."
        }
    };
    format!("{reach} {means}")
}

fn chapter_section(title: &str, Chapter { start, end, text, .. }: &Chapter) -> String {
    let body = match &**text {
        "" => "It is empty. A chapter is left so if the provider's filter blocks its messages.".into(),
        text => verbatim(text),
    };
    format!("**{title}**, messages {} to {end}\n\n{body}", start.saturating_add(1))
}
