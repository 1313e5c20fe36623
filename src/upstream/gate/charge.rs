//! What one attempt at a call comes to: as its provider reports, and by our own count where it does not.

use super::OutgoingRequest;
use super::reservation::Reservation;
use crate::chat::{CallPurpose, Delta, Spending, Usage, estimate_tokens};
use crate::config::Prices;
use crate::upstream::provider_route::ProviderRoute;
use crate::upstream::{Meter, UpstreamError};

/// An attempt that is under way. Dropping it charges what is known so far.
pub struct Charge {
    /// Set for a player, until the attempt is entered in the ledger.
    reservation: Option<Reservation>,
    meter: Meter,
    purpose: CallPurpose,
    prices: Option<Prices>,
    tally: Tally,
    /// Whether a turn's record holds what the provider reported.
    is_recorded: bool,
}

/// What has come of an attempt so far.
#[derive(Debug, Default, Clone, Copy)]
struct Tally {
    estimated_prompt: u64,
    reported: Usage,
    /// Our count of the output that came after the provider last counted it.
    uncounted_output: u64,
    has_failed: bool,
}

impl Charge {
    /// Opens the charge for a request that is about to be sent. Fails if a player's limits do not allow it.
    pub(super) async fn open(
        route: &ProviderRoute,
        request: &OutgoingRequest,
        meter: &Meter,
    ) -> Result<Self, UpstreamError> {
        Ok(Self {
            reservation: Reservation::make(route, request).await?,
            meter: meter.clone(),
            purpose: route.endpoint.purpose,
            prices: route.endpoint.config().prices,
            tally: Tally { estimated_prompt: request.prompt.tokens() as u64, ..Tally::default() },
            is_recorded: false,
        })
    }

    /// Counts a piece of the answer.
    pub fn count_output(&mut self, delta: &Delta) {
        let arguments = delta.calls.iter().map(|fragment| &fragment.call.arguments);
        let texts = [&delta.text, &delta.reasoning].into_iter().chain(arguments);
        self.tally.uncounted_output += texts.map(|text| estimate_tokens(text) as u64).sum::<u64>();
    }

    /// Takes the provider's figures so far, which cover all the output that has been counted.
    pub fn count_report(&mut self, usage: Usage) {
        self.tally.take_report(usage);
    }

    /// Notes that the provider has failed. That costs nothing, unless it has written or reported something.
    pub fn note_failure(&mut self) {
        self.tally.has_failed = true;
    }

    /// Notes that the provider's figures are kept with a turn, so that they are not counted for its Session twice.
    pub fn mark_recorded(&mut self) {
        self.is_recorded = true;
    }

    /// Enters the attempt in the ledger, and returns once the player's next call will find it there.
    pub async fn settle(&mut self) {
        if let Some(reservation) = self.reservation.take() {
            reservation.replace_with(self.tally.billed()).wait().await;
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        let billed = self.tally.billed();
        if let Some(reservation) = self.reservation.take() {
            reservation.replace_with(billed);
        }
        let Some(billed) = billed else { return };
        let usage = self.tally.reported;
        // An embedding has no output and no cache, so its estimate is good enough to price.
        let priced = if self.purpose == CallPurpose::Embedding { billed } else { usage };
        let cost = self.prices.and_then(|prices| priced.cost(&prices));
        let unreported_tokens = billed.tokens() - usage.tokens();
        let spending = Spending { calls: 1, usage, unreported_tokens, cost };
        let unrecorded =
            if self.is_recorded { Spending { unreported_tokens, ..Spending::default() } } else { spending };
        self.meter.add(self.purpose, spending, unrecorded);
    }
}

impl Tally {
    fn take_report(&mut self, usage: Usage) {
        // Some gateways fill in zeros for what they do not know.
        if usage.tokens() == 0 {
            return;
        }
        if usage.completion_tokens.unwrap_or(0) > self.reported.completion_tokens.unwrap_or(0) {
            self.uncounted_output = 0;
        }
        self.reported = usage;
    }

    /// Returns what the provider bills, or `None` if that is nothing.
    fn billed(self) -> Option<Usage> {
        if self.has_failed && self.reported == Usage::default() && self.uncounted_output == 0 {
            return None;
        }
        let prompt = self.reported.prompt_tokens.filter(|tokens| *tokens > 0).unwrap_or(self.estimated_prompt);
        let output = self.reported.completion_tokens.unwrap_or(0).saturating_add(self.uncounted_output);
        Some(Usage { prompt_tokens: Some(prompt), completion_tokens: Some(output), ..self.reported })
    }
}

#[test]
fn a_report_beats_our_count_of_all_that_came_before_it() {
    let usage =
        |prompt, output| Usage { prompt_tokens: Some(prompt), completion_tokens: Some(output), ..Usage::default() };
    let mut tally = Tally { estimated_prompt: 90, ..Tally::default() };
    assert_eq!(Tally { has_failed: true, ..tally }.billed(), None);
    assert_eq!(tally.billed(), Some(usage(90, 0)));
    for (output, report, billed) in [
        (5, usage(0, 0), usage(90, 5)),
        (0, usage(100, 8), usage(100, 8)),
        (30, usage(100, 8), usage(100, 38)),
        (10, usage(100, 41), usage(100, 41)),
    ] {
        tally.uncounted_output += output;
        tally.take_report(report);
        assert_eq!(Tally { has_failed: true, ..tally }.billed(), Some(billed));
    }
}
