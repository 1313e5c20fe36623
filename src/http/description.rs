//! Routes that describe themselves, and what their OpenAPI documents share.

use std::sync::Arc;

use axum::http::StatusCode;
use utoipa::openapi::path::Operation;
use utoipa::openapi::{ContentBuilder, Info, OpenApi, Ref, RefOr, ResponseBuilder};
use utoipa::{OpenApi as _, ToSchema};
use utoipa_axum::router::OpenApiRouter;

use super::{App, ErrorBody};

/// Routes with their OpenAPI description, which is made from the handlers' types and doc comments.
pub type Routes = OpenApiRouter<Arc<App>>;

#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(ErrorBody)))]
struct Shared;

/// Returns `document` with its title, and with the error that any of its routes may give.
pub fn described(title: &str, mut document: OpenApi) -> OpenApi {
    let body = ContentBuilder::new().schema(Some(Ref::from_schema_name(ErrorBody::name()))).build();
    let error = ResponseBuilder::new().description("A failure").content("application/json", body).build();
    for operation in operations_of(&mut document) {
        // These are the handlers' names, which are neither unique nor promised.
        operation.operation_id = None;
        for (status, response) in &mut operation.responses.responses {
            // OpenAPI requires a description.
            if let RefOr::T(response) = response
                && response.description.is_empty()
            {
                let reason = status.parse().ok().and_then(|status: StatusCode| status.canonical_reason());
                response.description = reason.unwrap_or(status).into();
            }
        }
        operation.responses.responses.insert("default".into(), error.clone().into());
    }
    document.merge(Shared::openapi());
    document.info = Info::new(title, env!("CARGO_PKG_VERSION"));
    document
}

/// Returns every method of every path.
pub fn operations_of(document: &mut OpenApi) -> impl Iterator<Item = &mut Operation> {
    let paths = document.paths.paths.values_mut();
    paths.flat_map(|path| [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete]).flatten()
}
