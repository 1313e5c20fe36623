//! The one way to a model: fit the options, apply the player's limits, reserve, send, and charge each attempt.

mod budget;
mod charge;
mod format;
mod lifetime;
mod refusals;
mod request;
mod reservation;
mod retry;
mod size;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use hyper::Response;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use super::fit::WantedOptions;
use super::pool::ProviderBody;
use super::provider_route::ProviderRoute;
use super::{Completion, Meter, UpstreamError};
use crate::chat::{CacheLifetime, Message, Options};
use crate::content::Role;
use crate::wire::{Messages, catalog};
pub use budget::{LimitError, utc_day};
pub use charge::Charge;
use lifetime::MarkLifetime;
use refusals::LimitRefusals;
pub use request::OutgoingRequest;
pub use size::PromptSize;

/// How long a stream's first output is awaited when nothing else would be tried. Most errors under a 200 come at once.
const EARLY_ERROR_WAIT: Duration = Duration::from_secs(1);

/// What it takes to post anything to a provider. Only the gate can make one, so no call goes around it.
pub struct GatePass(());

/// What to ask of a model.
#[derive(Clone, Copy)]
pub struct ModelCall<'a> {
    pub messages: Messages<'a>,
    pub wanted: WantedOptions<'a>,
    /// The tokens that the prompt leaves of the model's context, if it was fitted to that.
    pub reply_room: Option<usize>,
    /// The lifetime that its cache marks ask for, if the upstream leaves that to the player's pace.
    pub cache_lifetime: CacheLifetime,
    /// Is told what each attempt took.
    pub meter: &'a Meter,
}

impl<'a> ModelCall<'a> {
    /// Returns a call that the proxy makes on its own, for an answer of at most `answer_tokens`.
    pub fn of_proxy(messages: &'a [Message], options: &'a Options, answer_tokens: usize, meter: &'a Meter) -> Self {
        let wanted = WantedOptions { answer_tokens: Some(answer_tokens), ..WantedOptions::only(options) };
        Self { wanted, ..Self::plain(messages, None, options, meter) }
    }

    /// Returns a call with no card, and with these options alone.
    pub fn plain(messages: &'a [Message], as_sent: Option<&'a [u8]>, options: &'a Options, meter: &'a Meter) -> Self {
        let messages = Messages::Plain { messages, as_sent };
        let wanted = WantedOptions::only(options);
        Self { messages, wanted, reply_room: None, cache_lifetime: CacheLifetime::default(), meter }
    }

    /// Returns whether an empty answer is an error. It is not for a side request, or for a message that is continued.
    fn awaits_story(&self) -> bool {
        let Messages::Roleplay { prompt, .. } = self.messages else { return false };
        prompt.messages.last().is_none_or(|last| last.role != Role::Assistant)
    }
}

/// Asks a model for a reply, and returns once the provider accepts that, after any retries.
///
/// A call of the proxy's own is made again without structured output, if the provider refuses that.
pub async fn ask_for_reply(route: &ProviderRoute, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
    let Some(format) = format::optional_format(route, call) else { return ask_with_retries(route, call).await };
    if !route.model.refuses_format(format) {
        match ask_with_retries(route, call).await {
            Err(error) if format::may_have_caused(&error) => {}
            outcome => return outcome,
        }
    }
    let options = &Box::new(format::without_format(call));
    let completion =
        ask_with_retries(route, &ModelCall { wanted: WantedOptions { options, ..call.wanted }, ..*call }).await?;
    route.model.note_refused_format(format);
    Ok(completion)
}

async fn ask_with_retries(route: &ProviderRoute, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
    let config = route.endpoint.config();
    let mut refusals = LimitRefusals::default();
    let mut request = Arc::new(OutgoingRequest::for_reply(route, call, &refusals));
    let mut retries = 0;
    loop {
        let error = match attempt(route, &request, call.meter).await {
            Ok(completion) if completion.is_empty() && call.awaits_story() => UpstreamError::Empty,
            Ok(completion) => return Ok(completion),
            Err(error) => error,
        };
        if request.mark_lifetime == MarkLifetime::HourByPace && lifetime::is_refusal_of_marks(&error) {
            tracing::info!(
                upstream = config.name,
                "the provider refused to cache for an hour, and is asked for five minutes"
            );
            route.model.note_refused_hour();
            request = OutgoingRequest::for_reply(route, call, &refusals).into();
            continue;
        }
        if refusals.learn_from(&error, call, request.prompt, request.reply_limit) {
            let shorter = OutgoingRequest::for_reply(route, call, &refusals);
            // The host's `extra_body` may fix the limit.
            if shorter.reply_limit != request.reply_limit {
                tracing::info!(
                    upstream = config.name,
                    "the provider refused the reply's limit, and is sent a lower one"
                );
                request = shorter.into();
                continue;
            }
        }
        if let (UpstreamError::Overflow { figures, .. }, Messages::Roleplay { session, .. }) = (&error, call.messages) {
            route.learn_from(*figures, request.prompt, request.reply_limit, session);
        }
        if retries >= config.retries {
            return Err(error);
        }
        let Some(pause) = retry::pause_after(&error, retries) else { return Err(error) };
        tracing::info!(upstream = config.name, pause_ms = pause.as_millis(), "the provider failed, and is asked again");
        sleep(pause).await;
        retries += 1;
    }
}

/// Returns one vector for each text, from one request.
pub async fn ask_for_embeddings(
    route: &ProviderRoute,
    texts: &[&str],
    meter: &Meter,
) -> Result<Vec<Vec<f32>>, UpstreamError> {
    let (response, mut charge) = send(route, &OutgoingRequest::for_embeddings(route, texts), meter).await?;
    let answer = route.endpoint.read_json(response).await;
    match &answer {
        Ok(answer) => charge.tally.count_report(catalog::read_embedding_usage(answer)),
        Err(error) => charge.note_failure(error),
    }
    charge.settle().await;
    catalog::read_embeddings(&answer?).filter(|vectors| vectors.len() == texts.len()).ok_or(UpstreamError::Garbled)
}

/// Sends a request once. A failure under a 200 counts as a refusal until the first output, so that is awaited too.
async fn attempt(
    route: &ProviderRoute,
    request: &Arc<OutgoingRequest>,
    meter: &Meter,
) -> Result<Completion, UpstreamError> {
    if route.endpoint.is_on_budget() && !request.is_streamed {
        // A provider finishes and bills such a reply even if we hang up, and only its end says what that came to.
        let calls = meter.calls();
        let (route, request, meter) = (route.clone(), Arc::clone(request), meter.clone());
        let to_the_end = async move { begin(&route, &request, &meter, Duration::MAX).await };
        return calls.spawn(to_the_end.in_current_span()).await.map_err(|_| UpstreamError::Cut)?;
    }
    let config = route.endpoint.config();
    let patience = if config.retries > 0 || config.fallback.is_some() { Duration::MAX } else { EARLY_ERROR_WAIT };
    begin(route, request, meter, patience).await
}

/// Sends a request, and waits for at most `patience` for its first output.
async fn begin(
    route: &ProviderRoute,
    request: &OutgoingRequest,
    meter: &Meter,
    patience: Duration,
) -> Result<Completion, UpstreamError> {
    let (response, charge) = send(route, request, meter).await?;
    let mut completion = Completion::of_response(response, route, request, charge);
    let outcome = timeout(patience, completion.read_ahead()).await.unwrap_or(Ok(()));
    if outcome.is_err() || completion.is_empty() {
        completion.settle().await;
    }
    outcome.map(|()| completion)
}

/// Reserves the most that a request can cost, and sends it. One that the provider refuses costs nothing.
async fn send(
    route: &ProviderRoute,
    request: &OutgoingRequest,
    meter: &Meter,
) -> Result<(Response<ProviderBody>, Charge), UpstreamError> {
    let mut charge = Charge::open(route, request, meter).await?;
    match route.endpoint.post(&request.path, &request.headers, request.bytes.clone(), GatePass(())).await {
        Ok(response) => Ok((response, charge)),
        Err(error) => {
            charge.note_failure(&error);
            charge.settle().await;
            Err(error)
        }
    }
}
