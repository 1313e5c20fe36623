//! One attempt at a call, from its reservation until the ledger and the caller's meter have it.

use tokio::time::Instant;

use super::OutgoingRequest;
use super::reservation::Reservation;
use super::tally::Tally;
use crate::chat::{CallPurpose, Spending};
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
}

impl Charge {
    /// Opens the charge for a request that is about to be sent. Fails if a player's limits do not allow it.
    pub(super) async fn open(
        route: &ProviderRoute,
        request: &OutgoingRequest,
        meter: &Meter,
    ) -> Result<Self, UpstreamError> {
        let reservation = Reservation::make(route, request).await?;
        let thinking_since = request.is_thinking.then(Instant::now);
        Ok(Self {
            tally: Tally::new(request.prompt.tokens(), request.reply_limit, thinking_since),
            reservation,
            meter: meter.clone(),
            purpose: route.endpoint.purpose,
            prices: route.endpoint.config().prices,
            is_recorded: false,
        })
    }

    /// Notes that the provider's figures are kept with a turn, so that they are not counted for its Session twice.
    pub fn mark_recorded(&mut self) {
        self.is_recorded = true;
    }

    /// Enters an attempt that has ended in the ledger, and returns once the player's next call will find it there.
    pub async fn settle(&mut self) {
        self.tally.note_end();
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
        // An embedding has no output and no cache, so its estimate is good enough to price.
        let priced = if self.purpose == CallPurpose::Embedding { billed } else { usage };
        let cost = self.prices.and_then(|prices| priced.cost(&prices));
        let unreported_tokens = billed.tokens().saturating_sub(usage.tokens());
        let spending = Spending { calls: 1, usage, unreported_tokens, cost };
        let unrecorded =
            if self.is_recorded { Spending { unreported_tokens, ..Spending::default() } } else { spending };
        self.meter.add(self.purpose, spending, unrecorded);
    }
}
