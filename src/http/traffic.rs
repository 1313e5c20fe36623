//! Sharing the process's connections, and its memory for bodies, among callers.

use std::cell::RefCell;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use hyper::body::{Frame, SizeHint};

use super::idle::{Connection, ConnectionUse, IdleConnections};
use super::{ApiError, ApiResult};
use crate::fairness::{Budget, CallerId, Share, ShareUsedUp};
use crate::words::phrase;

/// For the bodies of requests, and of answers that their clients have yet to read.
const BODY_BYTES: usize = 512 << 20;
/// Enough to play, however much others have taken.
const ASSURED_BODY_BYTES: usize = 2 << 20;
const ASSURED_REQUESTS: usize = 4;
/// The server copies no more of an answer than this at a time.
const SLICE_BYTES: usize = 64 << 10;

tokio::task_local! {
    /// What the request that this task is answering holds of the memory for bodies.
    static BODY_SHARE: RefCell<Share>;
}

/// What all requests and connections draw on.
pub struct Traffic {
    pub(super) idle: Arc<IdleConnections>,
    open_requests: Budget,
    body_bytes: Budget,
}

/// An answer's body, which keeps its request's shares until the last of it is on its way.
struct CountedBody {
    body: Body,
    /// The rest of the frame that is being handed on.
    unsent: Bytes,
    _shares: [Share; 2],
    _connection: Option<ConnectionUse>,
}

impl Traffic {
    /// Returns the limits of a process that may have so many files open.
    pub fn new(open_files: usize) -> Self {
        Self {
            idle: IdleConnections::new(open_files / 8).into(),
            // Each may have a second connection, to its provider.
            open_requests: Budget::new(open_files * 2 / 5, ASSURED_REQUESTS),
            body_bytes: Budget::new(BODY_BYTES, ASSURED_BODY_BYTES),
        }
    }

    /// Answers a request as the work of `caller`, unless they have too much under way. Every guard ends with this.
    pub async fn serve(&self, caller: CallerId, request: Request, next: Next) -> ApiResult {
        caller.scope(self.serve_current(request, next)).await
    }

    /// Counts one more open request of the current caller's until it is dropped, unless they have too many.
    pub fn take_place(&self) -> ApiResult<Share> {
        self.open_requests.take(1).map_err(|ShareUsedUp| ApiError::overloaded(phrase!("request-too-many-open")))
    }

    async fn serve_current(&self, request: Request, next: Next) -> ApiResult {
        let place = self.take_place()?;
        let connection = request.extensions().get().map(Connection::begin_use);
        let may_be_repeated = request.method().is_safe();
        let response = BODY_SHARE.scope(self.body_bytes.empty_share().into(), next.run(request)).await;

        // Whoever has changed something must be told so, and such an answer is small.
        let length = if may_be_repeated { response.body().size_hint().lower() } else { 0 };
        let memory = self.body_bytes.take(usize::try_from(length).unwrap_or(usize::MAX)).map_err(too_many_bytes)?;
        let shares = [place, memory];
        let counted = |body| CountedBody { body, unsent: Bytes::new(), _shares: shares, _connection: connection };
        Ok(response.map(counted).map(Body::new))
    }
}

/// Counts the current request's body as this large until it is answered, unless its caller's bodies take too much.
pub(super) fn count_body(bytes: usize) -> ApiResult<()> {
    // Only a route that lacks its guard has no share.
    let grown = BODY_SHARE.try_with(|share| share.borrow_mut().grow_to(bytes)).map_err(|_| ApiError::crashed())?;
    grown.map_err(too_many_bytes)
}

fn too_many_bytes(_: ShareUsedUp) -> ApiError {
    ApiError::overloaded(phrase!("request-too-much-traffic"))
}

impl HttpBody for CountedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Self::Error>>> {
        if self.unsent.is_empty() {
            let Some(frame) = ready!(Pin::new(&mut self.body).poll_frame(context)?) else { return Poll::Ready(None) };
            match frame.into_data() {
                Ok(data) if data.len() > SLICE_BYTES => self.unsent = data,
                Ok(data) => return Poll::Ready(Some(Ok(Frame::data(data)))),
                Err(trailers) => return Poll::Ready(Some(Ok(trailers))),
            }
        }
        // A copy, since a slice in the server's buffer would keep the whole alive once the shares are given back.
        let length = self.unsent.len().min(SLICE_BYTES);
        Poll::Ready(Some(Ok(Frame::data(Bytes::copy_from_slice(&self.unsent.split_to(length))))))
    }

    fn is_end_stream(&self) -> bool {
        self.unsent.is_empty() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        match self.body.size_hint().exact() {
            Some(rest) => SizeHint::with_exact(rest + self.unsent.len() as u64),
            None => SizeHint::default(),
        }
    }
}
