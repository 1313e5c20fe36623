//! `/rp remember`, `/rp forget` and `/rp memory`.

use std::sync::Arc;

use super::{CommandReply, Paragraph, refuse};
use crate::chat::Chapter;
use crate::live::{Branch, Result};
use crate::memory::{MemoryReport, correct_chapters, current_layout, set_pins};
use crate::store::Store;
use crate::words::{Phrase, phrase};

/// Pins a fact.
pub fn remember(branch: &mut Branch, fact: &str) -> Result<CommandReply> {
    if fact.is_empty() {
        return Err(refuse(phrase!("command-remember-usage")));
    }
    let names = &branch.cast.game().vocabulary;
    let fact: Arc<str> = names.fill_names(fact).into();
    let mut pins = branch.settings.pins.clone();
    if let Some(index) = pins.iter().position(|pin| *pin == fact) {
        return Err(refuse(phrase!("command-remember-already", number = index + 1)));
    }
    pins.push(Arc::clone(&fact));
    set_pins(branch, &pins)?;
    Ok(CommandReply::change(phrase!("command-remember-done", number = pins.len())).then(Paragraph::quoting(fact)))
}

/// Removes the pin with this number.
pub fn forget(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    let mut pins = branch.settings.pins.clone();
    if pins.is_empty() {
        return Err(refuse(phrase!("command-forget-none")));
    }
    let Some(index) = index_among(argument, pins.len()) else {
        return Ok(CommandReply::report(phrase!("command-forget-usage")).then(numbered(&pins)));
    };
    let removed = pins.remove(index);
    set_pins(branch, &pins)?;
    let reply = CommandReply::change(phrase!("command-forget-done")).then(Paragraph::quoting(removed));
    if pins.is_empty() {
        return Ok(reply.then(phrase!("command-forget-none-left")));
    }
    Ok(reply.then(phrase!("command-forget-rest")).then(numbered(&pins)))
}

/// Shows what the story remembers or, given `N TEXT`, corrects a chapter.
pub async fn memory(branch: &mut Branch, argument: &str, store: &Store) -> Result<CommandReply> {
    if argument.is_empty() {
        return Ok(describe(&MemoryReport::of(branch, store).await?));
    }
    let chapters = current_layout(branch).chronicle;
    if chapters.is_empty() {
        return Err(refuse(phrase!("command-chapter-none")));
    }
    let (number, text) = argument.split_once(char::is_whitespace).unwrap_or((argument, ""));
    let Some(index) = index_among(number, chapters.len()) else {
        return Err(refuse(phrase!("command-chapter-usage", count = chapters.len())));
    };
    if text.is_empty() {
        let [heading, text] = chapter_section(index, &chapters[index]);
        return Ok(CommandReply::report(heading).then(text));
    }
    let corrected = Chapter { text: text.trim().into(), ..chapters[index] };
    let shown = chapter_section(index, &corrected);
    if corrected == chapters[index] {
        return Err(refuse(phrase!("command-chapter-already")));
    }
    correct_chapters(branch, &[corrected])?;
    Ok(CommandReply::change(phrase!("command-chapter-corrected")).then_all(shown))
}

/// Returns the index of an item that the player counted from 1.
fn index_among(number: &str, count: usize) -> Option<usize> {
    number.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < count)
}

fn numbered(pins: &[Arc<str>]) -> Paragraph {
    Paragraph::listing(pins.iter().zip(1..).map(|(pin, number)| Phrase::Verbatim(format!("{number}. {pin}"))))
}

fn describe(report: &MemoryReport) -> CommandReply {
    let mut paragraphs = Vec::new();
    if let Some(cause) = &report.chronicle_failure {
        paragraphs.extend([phrase!("command-memory-chapter-failed").into(), Paragraph::listing([cause])]);
    }
    if let Some(cause) = &report.embedding_failure {
        paragraphs.extend([phrase!("command-memory-embedding-failed").into(), Paragraph::listing([cause])]);
    }
    match report.pins.as_slice() {
        [] => paragraphs.push(phrase!("command-memory-no-pins").into()),
        pins => paragraphs.extend([phrase!("command-memory-pins").into(), numbered(pins)]),
    }
    if let Some(summary) = &report.summary {
        paragraphs.extend([phrase!("command-memory-summary").into(), Paragraph::quoting(summary)]);
    }
    for (index, chapter) in report.chapters.iter().enumerate() {
        paragraphs.extend(chapter_section(index, chapter));
    }
    if !report.chapters.is_empty() {
        paragraphs.push(phrase!("command-memory-how-to-correct").into());
    }
    for chapter in &report.waiting {
        let heading = phrase!("command-memory-waiting", first = chapter.start.saturating_add(1), last = chapter.end);
        paragraphs.extend([heading.into(), text_of(chapter)]);
    }
    for chapter in &report.outdated_corrections {
        let heading = phrase!("command-memory-outdated", first = chapter.start.saturating_add(1), last = chapter.end);
        paragraphs.extend([heading.into(), text_of(chapter)]);
    }
    CommandReply::report(overview(report)).then_all(paragraphs)
}

fn overview(report: &MemoryReport) -> Phrase {
    let means = match (report.has_recall, report.has_chronicle) {
        (true, true) => phrase!("command-memory-both"),
        (true, false) => phrase!("command-memory-recall-only"),
        (false, true) => phrase!("command-memory-chapters-only"),
        (false, false) => phrase!("command-memory-neither"),
    };
    phrase!("command-memory-overview", cut = report.cut, means = means)
}

fn chapter_section(index: usize, chapter: &Chapter) -> [Paragraph; 2] {
    let first = chapter.start.saturating_add(1);
    [phrase!("command-memory-chapter", number = index + 1, first = first, last = chapter.end).into(), text_of(chapter)]
}

fn text_of(chapter: &Chapter) -> Paragraph {
    if chapter.text.is_empty() {
        phrase!("command-memory-chapter-empty").into()
    } else {
        Paragraph::quoting(&chapter.text)
    }
}
