//! Checking a player's limits before they are saved, so that a slip of the pen is not found out by the player.

use std::sync::Arc;

use crate::http::{ApiError, ApiResult, App};
use crate::store::players::Limits;
use crate::store::{Player, SessionFilter};
use crate::upstream::{ModelChoice, Upstreams};
use crate::words::{Phrase, phrase};

/// Fails unless each value is possible and each name means something. A name that `player` has already may stay.
pub async fn check_limits(app: &App, limits: &Limits, player: Option<Arc<Player>>) -> ApiResult<()> {
    if limits.monthly_cost.is_some_and(|cost| cost < 0.0) {
        return Err(ApiError::bad_request(phrase!("limits-negative-cost")));
    }
    let before = player.as_ref().map(|player| player.limits.clone()).unwrap_or_default();
    for name in added(&limits.models, &before.models) {
        let Some(ModelChoice { upstream: Some(upstream), .. }) = ModelChoice::parse(name) else {
            return Err(ApiError::bad_request(phrase!("limits-model-without-provider", model = name)));
        };
        app.upstreams.check_name(&upstream).map_err(ApiError::bad_request)?;
    }
    let library = app.libraries.of(player);
    for name in added(&limits.profiles, &before.profiles) {
        let is_profile = library.profile_name(name).await?.is_some() || has_sessions(app, name).await?;
        if !is_profile && !is_plain_model(app, limits, name).await? {
            return Err(ApiError::bad_request(phrase!("limits-unknown-profile", name = name)));
        }
    }
    Ok(())
}

/// Returns a warning for each upstream that a limit on cost closes, since it has no prices.
pub fn warnings(upstreams: &Upstreams, limits: &Limits) -> Vec<Phrase> {
    if limits.monthly_cost.is_none() {
        return Vec::new();
    }
    let unpriced = upstreams.configs().filter(|config| config.prices.is_none() && limits.allows_upstream(&config.name));
    unpriced.map(|config| phrase!("limits-unpriced-provider", provider = config.name)).collect()
}

fn added<'a>(names: &'a Option<Vec<String>>, before: &'a Option<Vec<String>>) -> impl Iterator<Item = &'a String> {
    names.iter().flatten().filter(|name| before.as_ref().is_none_or(|before| !before.contains(name)))
}

/// Returns whether a Session has this profile. It outlives the profile, and can be given to the player.
async fn has_sessions(app: &App, profile: &str) -> ApiResult<bool> {
    let filter = SessionFilter { profile: Some(profile), limit: 1, ..SessionFilter::default() };
    Ok(!app.store.sessions(&filter).await?.is_empty())
}

/// Returns whether it is an upstream's own model, or one that the host offers to all or in these limits.
async fn is_plain_model(app: &App, limits: &Limits, name: &str) -> ApiResult<bool> {
    let listed = limits.models.iter().flatten().filter_map(|listed| ModelChoice::parse(listed));
    let mut offered = app.libraries.host().offered_models().await?.into_iter().chain(listed);
    Ok(offered.any(|choice| choice.model == name)
        || app.upstreams.configs().any(|config| config.model.as_deref() == Some(name)))
}
