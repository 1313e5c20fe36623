//! Which chapters belong to a branch. A chapter is known by the text that it covers, and by nothing else.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::chronicle::{WrittenChapter, key_of_chapters, told_through};
use super::spans::SpanKeys;
use crate::chat::{Chapter, CorrectedSpan, LayoutState, Node, SpanKey};

/// Fits chapters to one history, with the player's corrections.
pub struct ChronicleComposer<'a> {
    keys: SpanKeys,
    corrections: &'a BTreeMap<SpanKey, Arc<str>>,
}

impl<'a> ChronicleComposer<'a> {
    /// Reads a history. `corrections` are the player's texts for chapters.
    pub fn new(history: &[Arc<Node>], corrections: &'a BTreeMap<SpanKey, Arc<str>>) -> Self {
        Self { keys: SpanKeys::of(history), corrections }
    }

    /// Moves the chapters and the cut to where their messages are now, and drops the chapters whose text has changed.
    pub fn follow_edits(&self, layout: &mut LayoutState) {
        self.follow_corrections(layout);
        let mut kept: Vec<Chapter> = Vec::new();
        for chapter in &layout.chronicle {
            let were = chapter.start..chapter.end;
            let first = kept.last().map_or(0, |last| last.end);
            let key = chapter.key.or_else(|| self.keys.key(were.clone()));
            let span = key.and_then(|key| self.keys.find(key, were, first));
            kept.extend(span.map(|span| self.chapter(span, &chapter.text)));
        }
        // A message that was shown again, or put in, can come between two chapters.
        let is_whole = |chapters: &[Chapter]| told_through(chapters) == chapters.last().map_or(0, |last| last.end);
        layout.lacks_chapters |= kept.len() < layout.chronicle.len() || !is_whole(&kept);
        layout.chronicle = kept;
        if let Some(key) = layout.cut_key {
            let around_cut = self.keys.find(key, around(layout.dropped_messages), 0);
            // If it is lost, too early a cut does no harm: fitting makes the next one.
            let last_told = layout.chronicle.last().map_or(0, |last| last.end).min(layout.dropped_messages);
            layout.dropped_messages = around_cut.map_or(last_told, |span| span.start + 1);
        }
    }

    /// Notes the chapters that have been corrected, and which of those no longer have their messages.
    fn follow_corrections(&self, LayoutState { chronicle, corrected, .. }: &mut LayoutState) {
        for &Chapter { start, end, key, .. } in chronicle.iter() {
            let key = key.filter(|key| self.corrections.contains_key(key));
            if let Some(key) = key.filter(|key| corrected.iter().all(|known| known.key != *key)) {
                // The player has written this text in place of any that was set aside there.
                corrected.retain(|known| !known.is_outdated || known.end <= start || end <= known.start);
                corrected.push(CorrectedSpan { start, end, key, is_outdated: false });
            }
        }
        corrected.retain(|span| self.corrections.contains_key(&span.key));
        for span in corrected {
            let found = self.keys.find(span.key, span.start..span.end, 0);
            span.is_outdated = found.is_none();
            if let Some(messages) = found {
                span.start = messages.start;
                span.end = messages.end;
            }
        }
    }

    /// Notes where the cut is, so that it can be found again, and whether the chronicle has caught up with it.
    pub fn mark_cut(&self, layout: &mut LayoutState) {
        let cut = layout.dropped_messages;
        layout.cut_key = self.keys.key(around(cut)).filter(|_| cut > 0);
        layout.lacks_chapters &= told_through(&layout.chronicle) < cut;
    }

    /// Returns `current` and the other chapters that were written for this history, with the written merges applied.
    pub fn compose(&self, current: &[Chapter], written: &[WrittenChapter]) -> Vec<Chapter> {
        let mut chapters = self.extend(current, written);
        while let Some((merged, run)) = written.iter().find_map(|merged| Some((merged, merged_run(merged, &chapters)?)))
        {
            let span = chapters[run.start].start..chapters[run.end - 1].end;
            chapters.splice(run, [self.chapter(span, &merged.chapter.text)]);
        }
        chapters
    }

    /// Returns `current`, and among them the chapters that were written for the messages that none of those covers.
    pub fn extend(&self, current: &[Chapter], written: &[WrittenChapter]) -> Vec<Chapter> {
        let mut chapters = current.to_vec();
        for WrittenChapter { chapter, source } in written {
            let were = chapter.start..chapter.end;
            let Some(span) = self.keys.find(SpanKey(source.0), were, told_through(&chapters)) else { continue };
            let place = chapters.partition_point(|other| other.end <= span.start);
            if chapters.get(place).is_none_or(|next| next.start >= span.end) {
                chapters.insert(place, self.chapter(span, &chapter.text));
            }
        }
        chapters
    }

    fn chapter(&self, span: Range<usize>, written: &Arc<str>) -> Chapter {
        let key = self.keys.key(span.clone());
        let text = key.and_then(|key| self.corrections.get(&key)).unwrap_or(written);
        Chapter { start: span.start, end: span.end, text: Arc::clone(text), key }
    }
}

/// Returns the two messages between which a cut lies.
fn around(cut: usize) -> Range<usize> {
    cut.saturating_sub(1)..cut + 1
}

/// Returns the range of the chapters that `merged` was made from, if they are all here with no gap.
fn merged_run(merged: &WrittenChapter, chapters: &[Chapter]) -> Option<Range<usize>> {
    let first = chapters.iter().position(|chapter| chapter.start == merged.chapter.start)?;
    let last = chapters.iter().position(|chapter| chapter.end == merged.chapter.end)?;
    let run = chapters.get(first..=last).filter(|run| run.len() > 1)?;
    let is_source = run.is_sorted_by(|left, right| left.end == right.start) && key_of_chapters(run) == merged.source;
    is_source.then_some(first..last + 1)
}
