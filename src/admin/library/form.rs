//! Reading a multipart form as it arrives, within limits of time and memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Body;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header::CONTENT_TYPE;
use futures_util::StreamExt;

use crate::http::{ApiError, ApiResult, Pace, header};
use crate::words::{Phrase, phrase};

/// The parser keeps all that it is given until it finds the end of a boundary or a heading.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

/// Watches over the reading of one form.
pub struct FormWatch {
    pace: Pace,
    /// How much has arrived since the parser last came up with something.
    unparsed: Arc<AtomicUsize>,
}

/// Returns whether a request's body is a form.
pub fn is_form(request: &Request) -> bool {
    header(request.headers(), CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/form-data"))
}

/// Returns a request's form, with the watch that each step of reading it has to go through.
pub async fn open_form(request: Request) -> ApiResult<(Multipart, FormWatch)> {
    let unparsed = Arc::new(AtomicUsize::new(0));
    let watch = FormWatch { pace: Pace::start(), unparsed: Arc::clone(&unparsed) };
    let request = request.map(|body| {
        Body::from_stream(body.into_data_stream().map(move |chunk| {
            let chunk = chunk?;
            if unparsed.fetch_add(chunk.len(), Ordering::Relaxed) > MAX_UNPARSED_BYTES {
                return Err(axum::Error::new("too much is unparsed"));
            }
            Ok(chunk)
        }))
    });
    Ok((Multipart::from_request(request, &()).await.map_err(unreadable)?, watch))
}

impl FormWatch {
    /// Waits for the form's next field, or a field's next chunk.
    pub async fn wait<T>(&mut self, step: impl Future<Output = Result<T, MultipartError>>) -> ApiResult<T> {
        let outcome = self.pace.wait(step).await?;
        let arrived = self.unparsed.swap(0, Ordering::Relaxed);
        self.pace.count(arrived);
        match outcome {
            Err(_) if arrived > MAX_UNPARSED_BYTES => Err(ApiError::bad_request(phrase!("library-api-form-boundary"))),
            outcome => outcome.map_err(unreadable),
        }
    }
}

fn unreadable(error: impl ToString) -> ApiError {
    ApiError::bad_request(phrase!("library-api-form-unreadable", reason = Phrase::verbatim(error)))
}
