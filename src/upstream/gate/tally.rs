//! What a provider bills for one attempt: as it reports, and by our own count where it does not.

use std::time::Duration;

use tokio::time::Instant;

use crate::chat::{Delta, Usage, estimate_tokens};

/// How fast a model is taken to write what we do not see: its thinking, or a reply that is not streamed.
const UNSEEN_TOKENS_PER_SECOND: u64 = 50;

/// What has come of an attempt so far.
#[derive(Debug)]
pub struct Tally {
    estimated_prompt: u64,
    reply_limit: u64,
    reported: Usage,
    /// Our count of the output that came after the provider last counted it.
    uncounted_output: u64,
    unseen: UnseenOutput,
    progress: Progress,
}

/// The time before the answer begins, in which a model writes what we do not see.
#[derive(Debug, Clone, Copy)]
enum UnseenOutput {
    Since(Instant),
    /// The answer has begun, and has had `answer_tokens` by our count.
    Over {
        took: Duration,
        answer_tokens: u64,
    },
}

/// How far an attempt has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Progress {
    /// It has not ended. If it is dropped now, it is billed as stopped.
    UnderWay,
    /// We gave up on it while the provider wrote on.
    Stopped,
    Ended,
    /// It failed, which costs nothing unless the provider has written or reported something.
    Failed,
}

impl Tally {
    /// Returns the tally of a request that has just been sent. `unseen_since` is `None` if all output is seen at once.
    pub fn new(estimated_prompt: usize, reply_limit: Option<usize>, unseen_since: Option<Instant>) -> Self {
        Self {
            estimated_prompt: estimated_prompt as u64,
            reply_limit: reply_limit.map_or(u64::MAX, |tokens| tokens as u64),
            reported: Usage::default(),
            uncounted_output: 0,
            unseen: unseen_since
                .map_or(UnseenOutput::Over { took: Duration::ZERO, answer_tokens: 0 }, UnseenOutput::Since),
            progress: Progress::UnderWay,
        }
    }

    /// Counts a piece of the answer.
    pub fn count_output(&mut self, delta: &Delta) {
        let arguments = delta.calls.iter().map(|fragment| &fragment.call.arguments);
        let answer = arguments.chain([&delta.text]).map(|text| estimate_tokens(text) as u64).sum::<u64>();
        self.uncounted_output += answer + estimate_tokens(&delta.reasoning) as u64;
        self.unseen = match self.unseen {
            UnseenOutput::Since(start) if answer > 0 => {
                UnseenOutput::Over { took: start.elapsed(), answer_tokens: answer }
            }
            UnseenOutput::Since(start) => UnseenOutput::Since(start),
            UnseenOutput::Over { took, answer_tokens } => {
                UnseenOutput::Over { took, answer_tokens: answer_tokens + answer }
            }
        };
    }

    /// Takes the provider's figures so far. A count of the output that has grown covers all that has come.
    pub fn count_report(&mut self, usage: Usage) {
        // Some gateways fill in zeros for what they do not know.
        if usage.tokens() == 0 {
            return;
        }
        if usage.completion_tokens.unwrap_or(0) > self.reported.completion_tokens.unwrap_or(0) {
            self.uncounted_output = 0;
        }
        self.reported = usage;
    }

    /// Notes how the attempt has ended, unless that is known already.
    pub fn note_end(&mut self, end: Progress) {
        if self.progress == Progress::UnderWay {
            self.progress = end;
        }
    }

    /// Returns the provider's last figures.
    pub fn reported(&self) -> Usage {
        self.reported
    }

    /// Returns what the provider bills, or `None` if that is nothing.
    pub fn billed(&self) -> Option<Usage> {
        if self.progress == Progress::Failed && self.reported == Usage::default() && self.uncounted_output == 0 {
            return None;
        }
        let prompt = self.reported.prompt_tokens.filter(|tokens| *tokens > 0).unwrap_or(self.estimated_prompt);
        let mut output = self.reported.completion_tokens.unwrap_or(0).saturating_add(self.uncounted_output);
        let is_count_behind = self.uncounted_output > 0 || self.reported.completion_tokens.is_none();
        if matches!(self.progress, Progress::UnderWay | Progress::Stopped) && is_count_behind {
            output = output.max(self.output_by_time());
        }
        Some(Usage { prompt_tokens: Some(prompt), completion_tokens: Some(output), ..self.reported })
    }

    /// Returns the output with what was not seen counted by how long it took.
    fn output_by_time(&self) -> u64 {
        let (took, answer) = match self.unseen {
            UnseenOutput::Since(start) => (start.elapsed(), 0),
            UnseenOutput::Over { took, answer_tokens } => (took, answer_tokens),
        };
        (took.as_secs() * UNSEEN_TOKENS_PER_SECOND + answer).min(self.reply_limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(prompt: u64, output: u64) -> Usage {
        Usage { prompt_tokens: Some(prompt), completion_tokens: Some(output), ..Usage::default() }
    }

    #[test]
    fn a_report_beats_our_count_of_all_that_came_before_it() {
        let mut tally = Tally::new(90, None, None);
        assert_eq!(tally.billed(), Some(usage(90, 0)));
        tally.note_end(Progress::Failed);
        assert_eq!(tally.billed(), None);
        for (output, report, billed) in [
            (5, usage(0, 0), usage(90, 5)),
            (0, usage(100, 8), usage(100, 8)),
            (30, usage(100, 8), usage(100, 38)),
            (10, usage(100, 41), usage(100, 41)),
        ] {
            tally.count_output(&Delta::of_text("word".repeat(output)));
            tally.count_report(report);
            assert_eq!(tally.billed(), Some(billed));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_stopped_reply_is_charged_for_the_thinking_that_it_never_showed() {
        let mut tally = Tally::new(90, Some(4_000), Some(Instant::now()));
        tokio::time::advance(Duration::from_secs(60)).await;
        tally.count_output(&Delta::of_text("word".repeat(10)));
        tokio::time::advance(Duration::from_secs(60)).await;
        assert_eq!(tally.billed(), Some(usage(90, 3_010)));
        tally.count_report(usage(100, 700));
        assert_eq!(tally.billed(), Some(usage(100, 700)));
    }
}
