//! Handing each handler the parts of the running proxy that it names.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::App;

/// One part of the [`App`], as a handler's argument.
pub struct Part<T>(pub Arc<T>);

macro_rules! parts {
    ($($field:ident: $part:ty,)*) => {$(
        impl FromRequestParts<Arc<App>> for Part<$part> {
            type Rejection = Infallible;

            async fn from_request_parts(_: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
                Ok(Self(Arc::clone(&app.$field)))
            }
        }
    )*};
}

parts! {
    store: crate::store::Store,
    libraries: crate::library::Libraries,
    pictures: crate::library::Pictures,
    casts: crate::cast::Casts,
    grants: crate::cast::Grants,
    upstreams: crate::upstream::Upstreams,
    sessions: crate::live::Sessions,
    engine: crate::live::Engine,
    dispatcher: crate::play::Dispatcher,
}
