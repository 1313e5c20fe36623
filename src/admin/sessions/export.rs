//! Sending a branch as a chat file while it is being written.

use std::sync::Arc;

use axum::body::Body;
use futures_util::{TryStreamExt, stream};

use super::{BranchAt, NodeQuery, SessionPath};
use crate::admin::download;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, Result};
use crate::store::Store;
use crate::transfer::chat::{ChatExport, ChatForm};

/// Streams one branch as SillyTavern's JSONL.
///
/// A failure on the way breaks the connection off, so that no client takes a part for the whole.
#[utoipa::path(
    get,
    path = "/sessions/{id}/export",
    tag = "sessions",
    params(SessionPath, NodeQuery),
    responses((status = OK, body = String, content_type = "application/octet-stream")),
)]
pub(super) async fn get(BranchAt(branch): BranchAt, Part(store): Part<Store>, Part(engine): Part<Engine>) -> ApiResult {
    let session = branch.session.id;
    let filename = format!("{}-{session}.jsonl", branch.session.record().profile);
    let export = ChatExport::begin(branch, ChatForm::Alone, &store, &engine).await?;
    let next = |(mut export, engine): (ChatExport, Arc<Engine>)| async move {
        let piece = export.next_piece(&engine).await?;
        Result::<_>::Ok(piece.map(|piece| (piece, (export, engine))))
    };
    let pieces = stream::try_unfold((export, engine), next)
        .inspect_err(move |error| tracing::warn!(%session, %error, "an export was broken off"));
    Ok(download(&filename, Body::from_stream(pieces)))
}
