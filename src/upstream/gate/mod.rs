//! The one way to a model: fit the options, apply the player's limits, reserve, send, and charge each attempt.

mod budget;
mod charge;
mod request;
mod reservation;
mod retry;
mod size;

use std::time::Duration;

use hyper::Response;
use tokio::time::{sleep, timeout};

use super::fit::WantedOptions;
use super::pool::ProviderBody;
use super::provider_route::ProviderRoute;
use super::{Completion, Meter, UpstreamError};
use crate::chat::{Message, Options};
use crate::content::Role;
use crate::wire::{LEAST_STORY_TOKENS, Messages, catalog};
pub use budget::{LimitError, utc_day};
pub use charge::Charge;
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
    /// Is told what each attempt took.
    pub meter: &'a Meter,
}

impl<'a> ModelCall<'a> {
    /// Returns a call that the proxy makes on its own, for an answer of at most `answer_tokens`.
    pub fn of_proxy(messages: &'a [Message], options: &'a Options, answer_tokens: usize, meter: &'a Meter) -> Self {
        let wanted = WantedOptions { answer_tokens: Some(answer_tokens), ..WantedOptions::only(options) };
        Self { messages: Messages::Plain { messages, as_sent: None }, wanted, reply_room: None, meter }
    }

    /// Returns a call with no card, and with these options alone.
    pub fn plain(messages: &'a [Message], as_sent: Option<&'a [u8]>, options: &'a Options, meter: &'a Meter) -> Self {
        let messages = Messages::Plain { messages, as_sent };
        Self { messages, wanted: WantedOptions::only(options), reply_room: None, meter }
    }

    /// Returns whether an empty answer is an error. It is not for a side request, or for a message that is continued.
    fn awaits_story(&self) -> bool {
        let Messages::Roleplay { prompt, .. } = self.messages else { return false };
        prompt.messages.last().is_none_or(|last| last.role != Role::Assistant)
    }
}

/// Asks a model for a reply, and returns once the provider accepts that, after any retries.
pub async fn ask_for_reply(route: &ProviderRoute, call: &ModelCall<'_>) -> Result<Completion, UpstreamError> {
    let config = route.endpoint.config();
    let mut affordable = None;
    let mut request = OutgoingRequest::for_reply(route, call, affordable);
    let mut retries = 0;
    loop {
        let error = match attempt(route, call, &request).await {
            Ok(completion) => return Ok(completion),
            Err(error) => error,
        };
        let is_worth_asking = |tokens: &usize| affordable.is_none() && *tokens >= LEAST_STORY_TOKENS;
        if let Some(tokens) = error.affordable_tokens().filter(is_worth_asking) {
            tracing::info!(
                upstream = config.name,
                tokens,
                "the provider's balance is low, so a shorter reply is asked for"
            );
            affordable = Some(tokens);
            request = OutgoingRequest::for_reply(route, call, affordable);
        } else if let Some(pause) = retry::pause_after(&error, retries).filter(|_| retries < config.retries) {
            let pause_ms = pause.as_millis();
            tracing::info!(upstream = config.name, pause_ms, "the provider failed, and is asked again");
            sleep(pause).await;
            retries += 1;
        } else {
            if let (UpstreamError::Overflow { figures, .. }, Messages::Roleplay { session, .. }) =
                (&error, call.messages)
            {
                route.learn_from(*figures, request.prompt, request.reply_limit, session);
            }
            return Err(error);
        }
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
        Ok(answer) => charge.count_report(catalog::read_embedding_usage(answer)),
        Err(_) => charge.note_failure(),
    }
    charge.settle().await;
    catalog::read_embeddings(&answer?).filter(|vectors| vectors.len() == texts.len()).ok_or(UpstreamError::Garbled)
}

/// Sends a request once. A failure under a 200 counts as a refusal until the first output, so that is awaited too.
async fn attempt(
    route: &ProviderRoute,
    call: &ModelCall<'_>,
    request: &OutgoingRequest,
) -> Result<Completion, UpstreamError> {
    let (response, charge) = send(route, request, call.meter).await?;
    let mut completion = Completion::of_response(response, route, request, charge);
    let config = route.endpoint.config();
    let has_output = if config.retries > 0 || config.fallback.is_some() {
        completion.has_output().await
    } else {
        timeout(EARLY_ERROR_WAIT, completion.has_output()).await.unwrap_or(Ok(true))
    };
    let error = match has_output {
        Ok(false) if call.awaits_story() => UpstreamError::Empty,
        Ok(_) => return Ok(completion),
        Err(error) => error,
    };
    completion.settle().await;
    Err(error)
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
            charge.note_failure();
            charge.settle().await;
            Err(error)
        }
    }
}
