//! The last few requests of chat clients, so that the admin can watch one connect. They are kept in memory only.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, ORIGIN};
use axum::http::{HeaderName, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use parking_lot::Mutex;

use super::host_of;
use crate::ambient;
use crate::config::{HostName, WebOrigin};
use crate::http::{ApiError, SESSION_HEADER, Shared, header};

const KEPT_ARRIVALS: usize = 20;
const KEPT_REFUSALS: usize = 8;

/// What has lately come in, each newest first.
#[derive(Default)]
pub struct Arrivals {
    requests: Mutex<VecDeque<Arc<Arrival>>>,
    refused_origins: Mutex<VecDeque<String>>,
    refused_hosts: Mutex<VecDeque<String>>,
}

/// One request. It holds no key, and nothing of its body.
pub struct Arrival {
    pub at_ms: i64,
    pub is_chat: bool,
    /// These are `None` unless they could be allowed.
    pub origin: Option<String>,
    pub host: Option<String>,
    /// Unset while it waits for its answer.
    pub outcome: OnceLock<ArrivalOutcome>,
}

/// How a request's answer began.
pub enum ArrivalOutcome {
    /// With the id of its Session, if it has one.
    Answered(Option<String>),
    Failed(ApiError),
    Abandoned,
}

/// Marks a request as abandoned if its client hangs up before the answer.
struct Waiting(Arc<Arrival>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.outcome.get_or_init(|| ArrivalOutcome::Abandoned);
    }
}

impl Arrivals {
    /// Returns the last requests.
    pub fn requests(&self) -> Vec<Arc<Arrival>> {
        self.requests.lock().iter().cloned().collect()
    }

    /// Returns the last origins that were not allowed when they came.
    pub fn refused_origins(&self) -> Vec<String> {
        self.refused_origins.lock().iter().cloned().collect()
    }

    /// Returns the last hosts that were not allowed when they came.
    pub fn refused_hosts(&self) -> Vec<String> {
        self.refused_hosts.lock().iter().cloned().collect()
    }

    fn add(&self, arrival: &Arc<Arrival>) {
        let mut requests = self.requests.lock();
        requests.push_front(Arc::clone(arrival));
        requests.truncate(KEPT_ARRIVALS);
    }
}

fn note_refusal(refused: &Mutex<VecDeque<String>>, name: &str) {
    let mut refused = refused.lock();
    refused.retain(|known| known != name);
    refused.push_front(name.into());
    refused.truncate(KEPT_REFUSALS);
}

/// Notes a chat client's request, and how its answer begins.
pub async fn note_arrival(State(app): Shared, request: Request, next: Next) -> Response {
    let access = &app.access;
    let headers = request.headers();
    let origin = header(headers, ORIGIN).and_then(|origin| WebOrigin::try_from(origin.to_owned()).ok());
    let host = host_of(headers).and_then(|host| HostName::try_from(host).ok());
    let arrival = Arrival {
        at_ms: ambient::now_ms(),
        is_chat: request.method() != Method::GET,
        origin: origin.map(|origin| origin.0),
        host: host.map(|host| host.0),
        outcome: OnceLock::new(),
    };
    if let Some(origin) = arrival.origin.as_ref().filter(|origin| !access.allows_origin(origin)) {
        note_refusal(&access.arrivals.refused_origins, origin);
    }
    if let Some(host) = arrival.host.as_ref().filter(|host| !access.allows_host(host)) {
        note_refusal(&access.arrivals.refused_hosts, host);
    }

    // A preflight, or a browser that looks for an icon, is worth showing only if it is turned away.
    let has = |name: HeaderName| headers.contains_key(name);
    let is_clients = request.method() == Method::POST
        || (request.method() == Method::GET && (has(AUTHORIZATION) || request.uri().path().ends_with("/models")));
    let waiting = Waiting(arrival.into());
    if is_clients {
        access.arrivals.add(&waiting.0);
    }
    let response = next.run(request).await;
    waiting.0.outcome.get_or_init(|| match response.extensions().get::<ApiError>() {
        Some(error) => ArrivalOutcome::Failed(error.clone()),
        None => ArrivalOutcome::Answered(header(response.headers(), SESSION_HEADER).map(String::from)),
    });
    if !is_clients && response.status() == StatusCode::FORBIDDEN {
        access.arrivals.add(&waiting.0);
    }
    response
}
