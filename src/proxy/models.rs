//! `GET /v1/models`: the profiles that a caller may play, as OpenAI lists its models.

use std::collections::BTreeSet;

use axum::extract::Path;
use axum::{Extension, Json};
use serde::Serialize;

use super::PathNames;
use crate::http::{ApiError, ApiResult, Part};
use crate::library::Libraries;
use crate::store::Store;
use crate::turn::Caller;
use crate::words::phrase;

/// A profile, as a model.
#[derive(Serialize)]
pub struct Model {
    id: String,
    object: &'static str,
    created: u64,
    owned_by: &'static str,
}

/// The answer of `GET /v1/models`.
#[derive(Serialize)]
pub struct ModelList {
    object: &'static str,
    data: Vec<Model>,
}

impl Model {
    fn named(id: String) -> Self {
        Self { id, object: "model", created: 0, owned_by: "agentrp-proxy" }
    }
}

/// Lists the profiles or, below `/p/PROFILE`, that one.
pub async fn list(
    Part(libraries): Part<Libraries>,
    Part(store): Part<Store>,
    Path(names): Path<PathNames>,
    Extension(caller): Extension<Caller>,
) -> ApiResult<Json<ModelList>> {
    let library = libraries.of(caller.player.clone());
    let given = given_profiles(&store, &caller).await?;
    let profiles = match names.profile {
        Some(only) => {
            let unknown = || ApiError::not_found(phrase!("request-no-such-profile"));
            let name = library.profile_name(&only).await?.or_else(|| given.get(&only).cloned());
            BTreeSet::from([name.ok_or_else(unknown)?])
        }
        None => library.profile_names().await?.into_iter().chain(given).collect(),
    };
    let data = profiles.into_iter().filter(|name| may_play(&caller, name)).map(Model::named).collect();
    Ok(Json(ModelList { object: "list", data }))
}

/// Describes one model name, if it leads to a profile.
pub async fn get(
    Part(libraries): Part<Libraries>,
    Part(store): Part<Store>,
    Path(names): Path<PathNames>,
    Extension(caller): Extension<Caller>,
) -> ApiResult<Json<Model>> {
    let model = names.model.unwrap_or_default();
    let profile = names.profile.as_deref().or(model.split('@').next()).unwrap_or_default();
    let given = given_profiles(&store, &caller).await?.take(profile);
    match libraries.of(caller.player.clone()).profile_name(profile).await?.or(given) {
        Some(name) if may_play(&caller, &name) => Ok(Json(Model::named(model))),
        _ => Err(ApiError::not_found(phrase!("request-no-such-model"))),
    }
}

/// Returns the model names of the Sessions that the caller was given. Many clients can pick only a name that is listed.
async fn given_profiles(store: &Store, caller: &Caller) -> ApiResult<BTreeSet<String>> {
    let Some(player) = &caller.player else { return Ok(BTreeSet::new()) };
    Ok(store.given_profiles(&player.id).await?.into_iter().collect())
}

fn may_play(caller: &Caller, profile: &str) -> bool {
    caller.player.as_ref().is_none_or(|player| player.limits.allows_profile(profile))
}
