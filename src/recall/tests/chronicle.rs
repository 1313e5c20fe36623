//! Which chapter is written next, and to which branches it belongs.

use std::sync::Arc;

use crate::chat::{Chapter, LayoutState, Message, Node, estimate_tokens};
use crate::content::Role;
use crate::recall::{ChapterSize, ChapterTask, ChronicleComposer, Cuts, WrittenChapter};

const SIZE: ChapterSize = ChapterSize { context: 6_000, source_tokens: 3_000 };

/// Returns messages of 100 tokens each.
fn history(length: usize) -> Vec<Arc<Node>> {
    let node = |number: usize| {
        let role = if number.is_multiple_of(2) { Role::User } else { Role::Assistant };
        Arc::new(Node { message: Message::new(role, format!("{number:>400}")), ..Node::default() })
    };
    (0..length).map(node).collect()
}

fn compose(current: &[Chapter], written: &[WrittenChapter], history: &[Arc<Node>]) -> Vec<Chapter> {
    ChronicleComposer::new(history, &Default::default()).compose(current, written)
}

/// Does every task, with chapters of 250 tokens, and returns what was written.
fn write_all(history: &[Arc<Node>], cuts: Cuts) -> Vec<WrittenChapter> {
    let mut written = Vec::new();
    let next = |chronicle: &[Chapter]| {
        ChapterTask::merge(chronicle, SIZE).or_else(|| ChapterTask::summarize(chronicle, history, cuts, SIZE))
    };
    while let Some(next) = next(&compose(&[], &written, history)) {
        written.push(next.to_chapter(history, format!("{:>1000}", written.len()).into()));
    }
    written
}

fn spans(chapters: &[Chapter]) -> Vec<(usize, usize)> {
    chapters.iter().map(|chapter| (chapter.start, chapter.end)).collect()
}

#[test]
fn a_chapter_is_written_only_when_a_cut_is_near() {
    let history = history(50);
    let far = Cuts { current: 0, chapter_tokens: 2_000, ..Cuts::default() };
    assert!(write_all(&history, far).is_empty());
    let written = write_all(&history, Cuts { next: Some(20), ..far });
    assert_eq!(spans(&compose(&[], &written, &history)), [(0, 20)]);
}

#[test]
fn a_backlog_is_told_without_gaps_and_merged_to_a_sixth_of_the_context() {
    let history = history(1_000);
    let written = write_all(&history, Cuts { current: 960, chapter_tokens: 2_000, ..Cuts::default() });
    let chronicle = compose(&[], &written, &history);
    assert_eq!((chronicle[0].start, chronicle.last().unwrap().end), (0, 960));
    assert!(chronicle.is_sorted_by(|left, right| left.end == right.start));
    assert!(chronicle.iter().map(|chapter| estimate_tokens(&chapter.text)).sum::<usize>() <= SIZE.context / 6);
}

#[test]
fn a_branch_has_only_the_chapters_of_its_own_text() {
    let mut history = history(70);
    let written = write_all(&history, Cuts { current: 60, chapter_tokens: 1_000, ..Cuts::default() });
    assert_eq!(spans(&compose(&[], &written, &history)), [(0, 20), (20, 40), (40, 60)]);
    history[25] = Arc::new(Node { message: Message::new(Role::Assistant, "Another swipe."), ..Node::default() });
    assert_eq!(spans(&compose(&[], &written, &history)), [(0, 20), (40, 60)]);
}

#[test]
fn a_deletion_drops_one_chapter_and_moves_the_others_and_the_cut() {
    let mut history = history(70);
    let cuts = Cuts { current: 60, chapter_tokens: 1_000, ..Cuts::default() };
    let chronicle = compose(&[], &write_all(&history, cuts), &history);
    let mut layout = LayoutState { chronicle, dropped_messages: 60, ..LayoutState::default() };
    ChronicleComposer::new(&history, &Default::default()).mark_cut(&mut layout);
    history.drain(22..38);
    ChronicleComposer::new(&history, &Default::default()).follow_edits(&mut layout);
    assert_eq!((spans(&layout.chronicle), layout.dropped_messages), (vec![(0, 20), (24, 44)], 44));
    let next = ChapterTask::summarize(&layout.chronicle, &history, Cuts { current: 44, ..cuts }, SIZE);
    assert_eq!(next, Some(ChapterTask::Summarize(20..24)));
}

#[test]
fn a_merge_does_not_undo_a_correction() {
    let history = history(110);
    let written = write_all(&history, Cuts { current: 100, chapter_tokens: 1_000, ..Cuts::default() });
    assert_eq!(compose(&[], &written, &history)[0].end, 40);
    let corrected = [Chapter { start: 0, end: 20, text: "As the player tells it.".into(), key: None }];
    assert_eq!(compose(&corrected, &written, &history)[0], corrected[0]);
}

#[test]
fn an_answer_loses_its_reasoning_and_its_excess() {
    assert_eq!(&*SIZE.trim("<think>Let me see.</think>\nSam left."), "Sam left.");
    assert_eq!(&*SIZE.trim("<think>Let me see, and on and on"), "");
    let trimmed = SIZE.trim(&"Sam walked on. ".repeat(1_000));
    assert!(trimmed.ends_with("on.") && (SIZE.tokens()..=2 * SIZE.tokens()).contains(&estimate_tokens(&trimmed)));
}

#[test]
fn a_correction_that_was_merged_is_set_aside_when_its_messages_change() {
    let mut messages = history(8);
    let written = [0..4, 4..8].map(|span| ChapterTask::Summarize(span).to_chapter(&messages, "Told.".into()));
    let mut layout = LayoutState { chronicle: compose(&[], &written, &messages), ..LayoutState::default() };
    let corrections = [(layout.chronicle[0].key.unwrap(), "Corrected.".into())].into();
    let composer = ChronicleComposer::new(&messages, &corrections);
    composer.follow_edits(&mut layout);
    let merged = ChapterTask::Merge(layout.chronicle.clone()).to_chapter(&messages, "Merged.".into());
    layout.chronicle = composer.compose(&layout.chronicle, &[merged]);
    composer.follow_edits(&mut layout);
    assert_eq!((layout.chronicle.len(), layout.corrected[0].is_outdated), (1, false));

    messages.remove(1);
    ChronicleComposer::new(&messages, &corrections).follow_edits(&mut layout);
    assert!(layout.corrected[0].is_outdated);
}
