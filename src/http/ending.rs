//! The one place where the end of a chat request is logged and counted, however it came about.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;

use super::error::ErrorCode;
use super::{App, Shared};
use crate::turn::Spending;

/// Stands for one request under way. The request has ended when the last holder lets go of it.
pub struct RequestRecord {
    app: Arc<App>,
    started: Instant,
    /// `ok` or an error's code, and what the request spent.
    outcome: OnceLock<(&'static str, Spending)>,
}

impl RequestRecord {
    /// Counts a request as under way.
    pub fn begin(app: &Arc<App>) -> Arc<Self> {
        app.metrics.begin();
        Arc::new(Self { app: Arc::clone(app), started: Instant::now(), outcome: OnceLock::new() })
    }

    /// Notes how the request went, unless that is known already.
    pub(super) fn conclude(&self, code: &'static str, spending: Spending) {
        self.outcome.get_or_init(|| (code, spending));
    }
}

impl Drop for RequestRecord {
    fn drop(&mut self) {
        let unanswered = if std::thread::panicking() { "internal" } else { "client_gone" };
        let (outcome, spending) = self.outcome.take().unwrap_or((unanswered, Spending::default()));
        let took = self.started.elapsed();
        tracing::info!(
            kind = spending.kind.as_str(),
            outcome,
            ms = took.as_millis(),
            prompt_tokens = spending.usage.prompt_tokens,
            cached_tokens = spending.usage.cached_tokens,
            completion_tokens = spending.usage.completion_tokens,
            "chat"
        );
        self.app.metrics.end(outcome, took, &spending);
    }
}

/// Gives each POST a [`RequestRecord`] before any guard sees it, so that an early refusal is counted too.
pub async fn record_ending(State(app): Shared, mut request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let record = RequestRecord::begin(&app);
    request.extensions_mut().insert(Arc::clone(&record));
    let response = next.run(request).await;
    if let Some(ErrorCode(code)) = response.extensions().get() {
        record.conclude(code, Spending::default());
    }
    response
}
