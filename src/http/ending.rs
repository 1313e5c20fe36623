//! The one place where the end of a chat request is logged and counted, however it came about.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use tracing::{Instrument, Span, field, info_span};

use super::{ApiError, App, Shared};
use crate::turn::RequestSummary;

/// Stands for one request under way. The request has ended when the last holder lets go of it.
pub struct RequestRecord {
    app: Arc<App>,
    started: Instant,
    span: Span,
    /// Whose key it has. That is known even of a request that is refused before it is read.
    player: OnceLock<String>,
    /// `ok` or an error's code, and what the request turned out to be.
    outcome: OnceLock<(&'static str, RequestSummary)>,
}

impl RequestRecord {
    /// Counts a request as under way.
    pub fn begin(app: &Arc<App>) -> Arc<Self> {
        app.metrics.begin();
        Arc::new(Self {
            app: Arc::clone(app),
            started: Instant::now(),
            span: Span::current(),
            player: OnceLock::new(),
            outcome: OnceLock::new(),
        })
    }

    /// Notes the player whose key the request has.
    pub fn note_player(&self, name: &str) {
        self.player.get_or_init(|| name.into());
    }

    /// Notes how the request went, unless that is known already.
    pub(super) fn conclude(&self, code: &'static str, summary: RequestSummary) {
        self.outcome.get_or_init(|| (code, summary));
    }
}

impl Drop for RequestRecord {
    fn drop(&mut self) {
        let unanswered = if std::thread::panicking() { "internal" } else { "client_gone" };
        let (outcome, summary) = self.outcome.take().unwrap_or((unanswered, RequestSummary::default()));
        let RequestSummary { kind, session, player, profile, upstream, spending } = summary;
        let took = self.started.elapsed();
        tracing::info!(
            parent: &self.span,
            kind = kind.as_str(),
            outcome,
            session = session.map(field::display),
            player = player.as_ref().or(self.player.get()),
            profile,
            upstream,
            ms = took.as_millis(),
            prompt_tokens = spending.usage.prompt_tokens,
            cached_tokens = spending.usage.cached_tokens,
            completion_tokens = spending.usage.completion_tokens,
            "chat"
        );
        self.app.metrics.end(outcome, took, &spending);
    }
}

/// Runs a request in a span that numbers it. Only its route is named, since a path may hold a stage's token.
pub async fn in_request_span(request: Request, next: Next) -> Response {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let route = request.extensions().get().map(MatchedPath::as_str);
    let span = info_span!("request", id = REQUESTS.fetch_add(1, Ordering::Relaxed), route);
    next.run(request).instrument(span).await
}

/// Gives each POST a [`RequestRecord`] before any guard sees it, so that an early refusal is counted too.
pub async fn record_ending(State(app): Shared, mut request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let record = RequestRecord::begin(&app);
    request.extensions_mut().insert(Arc::clone(&record));
    let response = next.run(request).await;
    if let Some(ApiError { code, .. }) = response.extensions().get() {
        record.conclude(code, RequestSummary::default());
    }
    response
}
