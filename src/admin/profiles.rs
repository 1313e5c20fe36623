//! `/admin/api/profiles` and `/admin/api/defaults`.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::profile_items::ProfileItems;
use super::versions::{ExpectedVersion, versioned};
use super::visitor::OwnerQuery;
use super::{List, OwnerLibrary, Query};
use crate::http::{ApiError, ApiResult, Part, Routes, read_json};
use crate::library::{ProfileFilter, ProfileForm, ProfileView, ResolvedProfile, search_words};
use crate::upstream::Upstreams;
use crate::words::phrase;

/// Returns the routes, below `/admin/api`.
pub fn router() -> Routes {
    Routes::new()
        .routes(routes!(profiles))
        .routes(routes!(profile, put_profile, delete))
        .routes(routes!(defaults, put_defaults))
}

#[derive(Serialize, ToSchema)]
struct NamedProfile {
    /// The model name under which a chat client plays it.
    name: String,
    #[serde(flatten)]
    profile: ResolvedProfile,
}

impl NamedProfile {
    fn new(name: String, view: &ProfileView) -> Self {
        Self { name, profile: view.describe() }
    }
}

#[derive(Serialize, ToSchema)]
struct ListedProfile {
    #[serde(flatten)]
    profile: NamedProfile,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    items: Option<ProfileItems>,
}

#[derive(Serialize, ToSchema)]
struct ProfileList {
    #[serde(flatten)]
    #[schema(inline)]
    page: List<ListedProfile>,
    /// How many match, on all pages.
    total: usize,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct ProfileQuery {
    /// Words that must all be in its name or its card's.
    q: String,
    /// The library id of its card.
    card: Option<String>,
    /// How many to pass over.
    offset: u32,
    /// Unset, all are given.
    limit: Option<u32>,
    /// Whether each gets `items`.
    items: bool,
}

/// Lists profiles, by name.
#[utoipa::path(get, path = "/profiles", tag = "profiles", params(ProfileQuery, OwnerQuery), responses((status = OK, body = ProfileList)))]
async fn profiles(
    OwnerLibrary(library): OwnerLibrary,
    Query(ProfileQuery { q, card, offset, limit, items: wants_items }): Query<ProfileQuery>,
) -> ApiResult<Json<ProfileList>> {
    let filter = ProfileFilter { words: search_words(&q), card, offset, limit };
    let (views, total) = library.find_profiles(&filter).await?;
    let mut listed = Vec::new();
    for (name, view) in views {
        let items = if wants_items { Some(ProfileItems::of(&view.resolved, &library).await?) } else { None };
        listed.push(ListedProfile { profile: NamedProfile::new(name, &view), items });
        tokio::task::coop::consume_budget().await;
    }
    Ok(Json(ProfileList { page: List::from_iter(listed), total }))
}

/// Gives a profile with all that it inherits, and an `ETag`.
#[utoipa::path(get, path = "/profiles/{name}", tag = "profiles", params(("name" = String, Path), OwnerQuery), responses((status = OK, body = NamedProfile)))]
async fn profile(OwnerLibrary(library): OwnerLibrary, Path(name): Path<String>) -> ApiResult {
    let unknown = || ApiError::not_found(phrase!("profile-unknown", name = name));
    let view = library.profile_view(&name).await?.ok_or_else(unknown)?;
    Ok(versioned(&view.version(), NamedProfile::new(name, &view)))
}

/// Makes or replaces a profile. A player who saves one of the host's gets their own, which hides that.
///
/// With `own`, it stores the fields named there and any that differ from the inherited value. Without `own`, it
/// stores every field that is not null. A new name that differs from another profile's only by case gets 409.
#[utoipa::path(
    put, path = "/profiles/{name}", tag = "profiles", request_body = ProfileForm,
    params(
        ("name" = String, Path),
        ("if-match" = Option<String>, Header, description = "The `ETag` that was read. 412 if it is stale."),
        ("if-none-match" = Option<String>, Header, description = "`*` gives 412 if the profile exists."),
    ),
    responses((status = OK, body = NamedProfile)),
)]
async fn put_profile(
    Part(upstreams): Part<Upstreams>,
    OwnerLibrary(library): OwnerLibrary,
    Path(name): Path<String>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let view = library.put_profile(&name, read_form(&upstreams, body).await?, &expected).await?;
    Ok(versioned(&view.version(), NamedProfile::new(name, &view)))
}

/// Deletes a profile. Its Sessions stay, with the files that they pinned.
#[utoipa::path(delete, path = "/profiles/{name}", tag = "profiles", responses((status = NO_CONTENT)))]
async fn delete(OwnerLibrary(library): OwnerLibrary, Path(name): Path<String>) -> ApiResult<StatusCode> {
    library.delete_profile(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Gives what every profile inherits, and an `ETag`.
#[utoipa::path(get, path = "/defaults", tag = "profiles", params(OwnerQuery), responses((status = OK, body = ResolvedProfile)))]
async fn defaults(OwnerLibrary(library): OwnerLibrary) -> ApiResult {
    let view = library.defaults().await?;
    Ok(versioned(&view.version(), view.describe()))
}

/// Replaces the defaults. They have a profile's fields less `card` and `members`, and a player's only `persona`.
#[utoipa::path(
    put, path = "/defaults", tag = "profiles", request_body = ProfileForm,
    params(("if-match" = Option<String>, Header, description = "The `ETag` that was read. 412 if it is stale.")),
    responses((status = OK, body = ResolvedProfile)),
)]
async fn put_defaults(
    Part(upstreams): Part<Upstreams>,
    OwnerLibrary(library): OwnerLibrary,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let view = library.put_defaults(read_form(&upstreams, body).await?, &expected).await?;
    Ok(versioned(&view.version(), view.describe()))
}

async fn read_form(upstreams: &Upstreams, body: Body) -> ApiResult<ProfileForm> {
    let form = ProfileForm::read(read_json(body).await?).map_err(ApiError::bad_request)?;
    for upstream in form.upstreams() {
        upstreams.check_name(upstream)?;
    }
    Ok(form)
}
