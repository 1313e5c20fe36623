//! One attempt at a call, from its reservation until the ledger and the caller's meter have it.

use tokio::time::Instant;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::OutgoingRequest;
use super::reservation::Reservation;
use super::tally::{Progress, Tally};
use crate::chat::{CallPurpose, Cost, Spending, Usage};
use crate::config::Prices;
use crate::upstream::provider_route::ProviderRoute;
use crate::upstream::{Meter, UpstreamError};

/// An attempt that is under way. Dropping it charges what is known so far.
pub struct Charge {
    pub tally: Tally,
    /// Set for a player, until the attempt is entered in the ledger.
    reservation: Option<Reservation>,
    meter: Meter,
    purpose: CallPurpose,
    prices: Option<Prices>,
    /// Whether a turn's record holds what the provider reported.
    is_recorded: bool,
    is_streamed: bool,
    _under_way: TaskTrackerToken,
}

impl Charge {
    /// Opens the charge for a request that is about to be sent. Fails if a player's limits do not allow it.
    pub(super) async fn open(
        route: &ProviderRoute,
        request: &OutgoingRequest,
        meter: &Meter,
    ) -> Result<Self, UpstreamError> {
        let reservation = Reservation::make(route, request).await?;
        let has_unseen_output =
            route.endpoint.purpose != CallPurpose::Embedding && (request.is_thinking || !request.is_streamed);
        let unseen_since = if has_unseen_output { Some(Instant::now()) } else { None };
        Ok(Self {
            tally: Tally::new(request.prompt.tokens(), request.reply_limit, unseen_since),
            reservation,
            meter: meter.clone(),
            purpose: route.endpoint.purpose,
            prices: request.prices,
            is_recorded: false,
            is_streamed: request.is_streamed,
            _under_way: meter.calls().token(),
        })
    }

    /// Notes how the attempt has failed. Giving up on an unstreamed reply is a stop, since the provider writes on.
    pub fn note_failure(&mut self, error: &UpstreamError) {
        let is_stop = !self.is_streamed && matches!(error, UpstreamError::Timeout(_));
        self.tally.note_end(if is_stop { Progress::Stopped } else { Progress::Failed });
    }

    /// Returns what these tokens cost in this attempt. Returns `None` with no `prices`, or if their count is unknown.
    pub fn cost(&self, usage: &Usage) -> Option<Cost> {
        usage.cost(&self.prices?)
    }

    /// Notes that the provider's figures are kept with a turn, so that they are not counted for its Session twice.
    pub fn mark_recorded(&mut self) {
        self.is_recorded = true;
    }

    /// Enters an attempt that has ended in the ledger, and returns once the player's next call will find it there.
    pub async fn settle(&mut self) {
        self.tally.note_end(Progress::Ended);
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
        let usage = self.tally.reported();
        let unreported_tokens = billed.tokens().saturating_sub(usage.tokens());
        let spending = Spending { calls: 1, usage, unreported_tokens, cost: self.cost(&billed) };
        let mut unrecorded = spending;
        if self.is_recorded {
            let recorded = self.cost(&usage).unwrap_or_default().paid;
            let cost = spending.cost.map(|cost| Cost { paid: cost.paid - recorded, saved: 0.0 });
            unrecorded =
                Spending { unreported_tokens, cost: cost.filter(|_| unreported_tokens > 0), ..Spending::default() };
        }
        self.meter.add(self.purpose, spending, unrecorded);
    }
}
