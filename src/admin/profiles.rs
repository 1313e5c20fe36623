//! `/admin/api/profiles`.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::list;
use crate::content::Profile;
use crate::http::{ApiError, ApiResult, App, Shared, read_json};

pub fn router() -> Router<Arc<App>> {
    Router::new().route("/profiles", get(profiles)).route("/profiles/{name}", get(profile).put(put).delete(delete))
}

fn describe(name: &str, profile: &Profile) -> Value {
    let mut described = json!(profile);
    described["name"] = name.into();
    described
}

async fn profiles(State(app): Shared) -> ApiResult<Json<Value>> {
    Ok(list(app.sessions.library.profiles().await?.iter().map(|(name, profile)| describe(name, profile))))
}

async fn profile(State(app): Shared, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    let profile = app
        .sessions
        .library
        .profile(&name)
        .await?
        .ok_or_else(|| ApiError::not_found(format!("there is no profile named {name:?}")))?;
    Ok(Json(describe(&name, &profile)))
}

async fn put(State(app): Shared, Path(name): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    // What GET gave can be put back, and null means the same as leaving a field out.
    let mut fields: Value = read_json(body).await?;
    fields.as_object_mut().map(|fields| fields.shift_remove("name"));
    drop_nulls(&mut fields);
    let profile: Profile = serde_path_to_error::deserialize(fields)
        .map_err(|error| ApiError::bad_request(format!("the profile is wrong: {error}")))?;
    profile.upstream.iter().try_for_each(|upstream| app.sessions.upstreams.check_name(upstream))?;
    app.sessions.library.put_profile(&name, &profile).await?;
    Ok(Json(describe(&name, &profile)))
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(members) = value {
        members.retain(|_, member| !member.is_null());
        members.values_mut().for_each(drop_nulls);
    }
}

async fn delete(State(app): Shared, Path(name): Path<String>) -> ApiResult<StatusCode> {
    app.sessions.library.delete_profile(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}
