//! Sending all of an owner's things as one archive, while it is being written.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::{OwnerLibrary, download};
use crate::ambient;
use crate::fairness::{CallerId, Slots};
use crate::http::{ApiResult, Shared};
use crate::transfer::export::Exporter;

/// How many pieces are written ahead of the reader.
const PIECES_AHEAD: usize = 4;
const AT_ONCE_PER_CALLER: usize = 1;

/// Has a caller's exports run one after another.
pub struct Exports(Slots);

impl Default for Exports {
    fn default() -> Self {
        Self(Slots::for_each_caller(AT_ONCE_PER_CALLER))
    }
}

/// Streams the library, the profiles and every Session as one ZIP archive in SillyTavern's layout, without secrets.
///
/// A failure on the way breaks the connection off, so that no client takes a part for the whole.
#[utoipa::path(
    get, path = "/export", tag = "library",
    params(("player" = Option<String>, Query, description = "For the admin: the player whose things alone to give")),
    responses((status = OK, content_type = "application/octet-stream")),
)]
pub async fn get(
    State(app): Shared,
    Extension(exports): Extension<Arc<Exports>>,
    OwnerLibrary(library): OwnerLibrary,
) -> ApiResult {
    let exporter = Exporter {
        libraries: Arc::clone(&app.libraries),
        pictures: Arc::clone(&app.pictures),
        sessions: Arc::clone(&app.sessions),
        engine: Arc::clone(&app.engine),
    };
    let (sender, mut receiver) = mpsc::channel(PIECES_AHEAD);
    let writing = AbortOnDropHandle::new(tokio::spawn(CallerId::current().scope(async move {
        let _lock = exports.0.take().await;
        exporter.export(&library, sender).await.inspect_err(|error| tracing::warn!(%error, "an export was broken off"))
    })));
    let ending = stream::once(async { writing.await?.map(|_| Vec::new()).map_err(std::io::Error::other) });
    let pieces = stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok).chain(ending);
    let filename = format!("agentrp-{}.zip", ambient::moment().local_time().date());
    Ok(download(&filename, Body::from_stream(pieces)))
}
