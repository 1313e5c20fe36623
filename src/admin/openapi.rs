//! `/admin/api/openapi.json`: the description of the admin's and the players' API.

use axum::Json;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{OpenApi, Server};

use super::{ADMIN_API, PLAYER_API, admins_routes, me, owners_routes};
use crate::http::{Routes, described, operations_of};

/// Returns the OpenAPI document. Each operation's `servers` say who has it.
pub fn document() -> OpenApi {
    let mut document = under(&[ADMIN_API, PLAYER_API], owners_routes());
    document.merge(under(&[ADMIN_API], admins_routes()));
    document.merge(under(&[PLAYER_API], me::router()));
    document.servers = Some(vec![Server::new(ADMIN_API)]);
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    document.security = Some(vec![SecurityRequirement::new("bearer", [""; 0])]);
    described("agentrp-proxy", document)
}

fn under(prefixes: &[&str], routes: Routes) -> OpenApi {
    let mut document = routes.into_openapi();
    for operation in operations_of(&mut document) {
        operation.servers = Some(prefixes.iter().map(|prefix| Server::new(*prefix)).collect());
    }
    document
}

/// Describes these routes, in OpenAPI 3.1.
#[utoipa::path(get, path = "/openapi.json", tag = "setup", responses((status = OK, body = Object)))]
pub async fn get() -> Json<OpenApi> {
    Json(document())
}
