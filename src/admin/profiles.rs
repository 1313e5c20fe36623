//! `/admin/api/profiles` and `/admin/api/defaults`.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::get;
use serde::Deserialize;
use serde_json::Value;

use super::versions::{ExpectedVersion, versioned};
use super::{Query, list};
use crate::admin::OwnerLibrary;
use crate::http::{ApiError, ApiResult, Part, Routes, read_json};
use crate::library::{ProfileFilter, ProfileForm, ProfileView, search_words};
use crate::upstream::Upstreams;

/// Returns the routes, below `/admin/api`.
pub fn router() -> Routes {
    Routes::new()
        .route("/profiles", get(profiles))
        .route("/profiles/{name}", get(profile).put(put_profile).delete(delete))
        .route("/defaults", get(defaults).put(put_defaults))
}

fn describe(name: &str, view: &ProfileView) -> Value {
    let mut described = view.to_json();
    described["name"] = name.into();
    described
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProfileQuery {
    q: String,
    card: Option<String>,
    offset: u32,
    limit: Option<u32>,
}

async fn profiles(OwnerLibrary(library): OwnerLibrary, Query(search): Query<ProfileQuery>) -> ApiResult<Json<Value>> {
    let ProfileQuery { q, card, offset, limit } = search;
    let filter = ProfileFilter { words: search_words(&q), card, offset, limit };
    let (views, total) = library.find_profiles(&filter).await?;
    let mut answer = tokio::task::block_in_place(|| list(views.iter().map(|(name, view)| describe(name, view))));
    answer["total"] = total.into();
    Ok(answer)
}

async fn profile(OwnerLibrary(library): OwnerLibrary, Path(name): Path<String>) -> ApiResult {
    let unknown = || ApiError::not_found(format!("there is no profile named {name:?}"));
    let view = library.profile_view(&name).await?.ok_or_else(unknown)?;
    Ok(versioned(&view.version(), describe(&name, &view)))
}

async fn put_profile(
    Part(upstreams): Part<Upstreams>,
    OwnerLibrary(library): OwnerLibrary,
    Path(name): Path<String>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let view = library.put_profile(&name, read_form(&upstreams, body).await?, &expected).await?;
    Ok(versioned(&view.version(), describe(&name, &view)))
}

async fn delete(OwnerLibrary(library): OwnerLibrary, Path(name): Path<String>) -> ApiResult<StatusCode> {
    library.delete_profile(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn defaults(OwnerLibrary(library): OwnerLibrary) -> ApiResult {
    let view = library.defaults().await?;
    Ok(versioned(&view.version(), view.to_json()))
}

async fn put_defaults(
    Part(upstreams): Part<Upstreams>,
    OwnerLibrary(library): OwnerLibrary,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let view = library.put_defaults(read_form(&upstreams, body).await?, &expected).await?;
    Ok(versioned(&view.version(), view.to_json()))
}

async fn read_form(upstreams: &Upstreams, body: Body) -> ApiResult<ProfileForm> {
    let form = ProfileForm::read(read_json(body).await?)
        .map_err(|problem| ApiError::bad_request(format!("the profile is wrong: {problem}")))?;
    for upstream in form.upstreams() {
        upstreams.check_name(upstream)?;
    }
    Ok(form)
}
