//! Calls to a provider that someone at the form is waiting for.

use std::time::Duration;

use axum::http::StatusCode;

use crate::config::{PREVIEW, UpstreamConfig};
use crate::http::{ApiError, ApiResult};
use crate::upstream::{UpstreamError, Upstreams};
use crate::words::{Phrase, Worded, phrase};

const PATIENCE: Duration = Duration::from_secs(20);

/// Makes a tiny call to a running upstream's model, or else to the first that it lists, and returns that list.
pub async fn try_listed(upstreams: &Upstreams, name: &str) -> Result<Vec<String>, UpstreamError> {
    upstreams.check_name(name)?;
    let Some(config) = upstreams.configs().find(|config| config.name == name) else {
        return Ok(vec![PREVIEW.into()]);
    };
    let mut config = UpstreamConfig::clone(&config);
    let models = match upstreams.list_models(&config).await {
        Ok(models) => models,
        // Some servers have no list, and play all the same.
        Err(_) if config.model.is_some() => Vec::new(),
        Err(error) => return Err(error),
    };
    config.model = config.model.or_else(|| models.first().cloned());
    try_once(upstreams, config).await?;
    Ok(models)
}

/// Makes a tiny call to a provider's model. Retries would hide its error behind a timeout, and a fallback altogether.
pub async fn try_once(upstreams: &Upstreams, mut config: UpstreamConfig) -> Result<(), UpstreamError> {
    config.retries = 0;
    config.fallback = None;
    upstreams.try_out(&config).await
}

/// Returns the call's answer within [`PATIENCE`], or else its cause and fix in the form's words.
///
/// A failure is never given the provider's own status, since its 401 would look like ours.
pub async fn within_patience<T>(call: impl Future<Output = Result<T, UpstreamError>>) -> ApiResult<T> {
    match tokio::time::timeout(PATIENCE, call).await {
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(error)) => Err(ApiError::new(StatusCode::BAD_GATEWAY, "upstream_failed", explain(&error))),
        Err(_) => {
            let message = phrase!("probe-silent", seconds = PATIENCE.as_secs());
            Err(ApiError::new(StatusCode::GATEWAY_TIMEOUT, "upstream_timeout", message))
        }
    }
}

fn explain(error: &UpstreamError) -> Phrase {
    match error {
        UpstreamError::Refused { status, message, .. } => {
            let advice = match *status {
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => phrase!("probe-bad-key"),
                StatusCode::PAYMENT_REQUIRED => phrase!("probe-no-credit"),
                StatusCode::NOT_FOUND => phrase!("probe-not-found"),
                StatusCode::TOO_MANY_REQUESTS => phrase!("probe-over-limit"),
                _ => phrase!("probe-refused"),
            };
            match message {
                Phrase::Verbatim(_) => phrase!("probe-quoted", advice = advice, words = message),
                Phrase::Coded(_) => phrase!("probe-explained", advice = advice, cause = message),
            }
        }
        UpstreamError::Unreachable { cause, .. } => phrase!("probe-unreachable", cause = cause),
        UpstreamError::Empty => phrase!("probe-empty"),
        other => other.phrase(),
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_provider_is_given_up_on() {
    let error = within_patience(std::future::pending::<Result<(), _>>()).await.unwrap_err();
    assert_eq!(error.status, StatusCode::GATEWAY_TIMEOUT);
}
