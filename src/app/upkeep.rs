//! What a server does by itself while it runs.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use crate::ambient;
use crate::http::App;
use crate::live::{ReplicaLink, SessionError};

const TIDY_EVERY: Duration = Duration::from_secs(10 * 60);
/// Also how far a stage lags behind a reply that another replica writes.
const EXCHANGE_EVERY: Duration = Duration::from_millis(200);
const RELOADS_EVERY: Duration = Duration::from_millis(500);

/// Frees idle memory and deletes old data, for as long as the server runs.
pub async fn keep_tidy(app: Arc<App>, retention_days: Option<NonZeroU32>) {
    loop {
        app.sessions.tidy();
        app.casts.tidy();
        app.pictures.tidy();
        if let Err(error) = tidy_data(&app, retention_days).await {
            tracing::warn!(%error, "cannot tidy the data");
        }
        tokio::time::sleep(TIDY_EVERY).await;
    }
}

async fn tidy_data(app: &App, retention_days: Option<NonZeroU32>) -> Result<(), SessionError> {
    let Some(_lock) = app.store.try_lock("tidy", "").await? else { return Ok(()) };
    if let Some(days) = retention_days {
        app.sessions.expire(days).await?;
    }
    app.store.charge_abandoned_calls(ambient::now_ms()).await?;
    app.store.delete_expired_responses(ambient::now_ms()).await?;
    Ok(app.store.collect_garbage(ambient::now_ms()).await?)
}

/// Reloads the stories that `import --watch` asks for.
pub async fn answer_reload_requests(app: Arc<App>) {
    loop {
        tokio::time::sleep(RELOADS_EVERY).await;
        // A database that is away is reported by all else that needs it, and whoever asked is told of no answer.
        for item in app.store.take_reload_requests(ambient::now_ms()).await.unwrap_or_default() {
            if let Err(error) = reload_stories(&app, &item).await {
                tracing::warn!(item, %error, "cannot reload the stories of a file that was saved");
            }
        }
    }
}

async fn reload_stories(app: &App, item: &str) -> Result<(), SessionError> {
    let counts = app.sessions.reload_stories_of(item, &app.libraries.host(), &app.engine).await?;
    Ok(app.store.answer_reload_request(item, counts).await?)
}

/// Keeps this replica in step with the others.
pub async fn keep_in_step(app: Arc<App>) {
    let mut link = ReplicaLink::default();
    let mut is_failing = false;
    loop {
        tokio::time::sleep(EXCHANGE_EVERY).await;
        let outcome = exchange(&app, &mut link).await;
        match &outcome {
            Err(error) if !is_failing => tracing::warn!(%error, "out of step with the other replicas"),
            Ok(()) if is_failing => tracing::info!("in step with the other replicas again"),
            _ => {}
        }
        is_failing = outcome.is_err();
    }
}

async fn exchange(app: &App, link: &mut ReplicaLink) -> Result<(), SessionError> {
    app.sessions.exchange(link).await?;
    app.access.catch_up(&app.store).await?;
    if app.grants.changes.receiver_count() > 0 {
        app.grants.catch_up().await?;
    }
    Ok(())
}
