//! Joining the three faces into what each port serves.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::SERVER;
use axum::middleware::from_fn;
use axum::response::Redirect;
use axum::routing::get;
use tower_service::Service;

use crate::http::{self, App, Shared};
use crate::{admin, proxy, stage};

/// How `/healthz` names this program, so that a second one can tell who has its port.
pub const SERVER_NAME: &str = "agentrp-proxy";

/// Returns what the main port serves, and what the stage's does.
pub fn of_both_ports(app: &Arc<App>) -> [Router; 2] {
    let faces = proxy::router(app).merge(admin::router(app)).route("/", get(async || Redirect::to("/admin")));
    let faces = finish(faces, app);
    let side = finish(stage::router(app).fallback(http::no_route), app);

    let app = Arc::clone(app);
    let stage = side.clone();
    // A router cannot change the path that it routes by, so this stands before the routers.
    let dispatch = async move |mut request: Request| {
        if stage::has_path(request.uri().path()) && app.access.came_by_added_host(request.headers()) {
            return stage.clone().call(request).await;
        }
        if let Some(meant) = proxy::mend_address(request.method(), request.uri()) {
            *request.uri_mut() = meant;
        }
        faces.clone().call(request).await
    };
    [Router::new().fallback(dispatch), side]
}

fn finish(routes: Router<Arc<App>>, app: &Arc<App>) -> Router {
    let health = async |State(app): Shared| ([(SERVER, SERVER_NAME)], app.catch_up().await.map(|()| "ok\n"));
    routes
        .route("/healthz", get(health))
        .method_not_allowed_fallback(http::wrong_method)
        .layer(from_fn(http::word_errors))
        .layer(from_fn(http::in_request_span))
        .with_state(Arc::clone(app))
}
