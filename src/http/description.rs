//! Routes that describe themselves, and what their OpenAPI documents share.

use std::sync::Arc;

use utoipa::openapi::{ContentBuilder, Info, OpenApi, Ref, ResponseBuilder};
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
    for path in document.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            // These are the handlers' names, which are neither unique nor promised.
            operation.operation_id = None;
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
    document.merge(Shared::openapi());
    document.info = Info::new(title, env!("CARGO_PKG_VERSION"));
    document
}
