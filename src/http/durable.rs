//! Answering a request that changes something only once the change is on the disk.

use axum::extract::{Request, State};
use axum::middleware::Next;

use super::{ApiResult, Shared};

/// Holds back the success of a request that may have written, until the store has synced.
pub async fn sync_before_answering(State(app): Shared, request: Request, next: Next) -> ApiResult {
    let may_write = !request.method().is_safe();
    let response = next.run(request).await;
    if may_write && response.status().is_success() {
        app.store.sync().await?;
    }
    Ok(response)
}
