//! Noticing a model name that is a slip for a profile's, which would otherwise play on with no card.

use crate::live::{Missing, SessionError};
use crate::turn::{Caller, NamedProfile, ResolvedRequest, Result, TurnError};
use crate::upstream::route::Route;
use crate::upstream::{UpstreamError, Upstreams};

pub const NO_PROFILE: SessionError = SessionError::NotFound(Missing::Profile);
const MOST_WRONG_LETTERS: usize = 2;
/// Shorter names are within two letters of too many others.
const FEWEST_NAME_LETTERS: usize = 6;

/// Returns the caller's profile that the unknown name is nearest to, if any is near.
pub async fn meant_profile(named: &NamedProfile, caller: &Caller) -> Result<Option<String>> {
    if named.profile.is_some() {
        return Ok(None);
    }
    let typed = named.name.to_lowercase();
    let typed_letters = typed.chars().count();
    let distance = |name: &str| {
        let letters = name.chars().count();
        let is_comparable = letters >= FEWEST_NAME_LETTERS && letters.abs_diff(typed_letters) <= MOST_WRONG_LETTERS;
        let distance = is_comparable.then(|| strsim::osa_distance(&typed, &name.to_lowercase()));
        distance.filter(|distance| *distance <= MOST_WRONG_LETTERS)
    };
    let names = named.library.profile_names().await?;
    let allowed =
        names.iter().filter(|name| caller.player.as_ref().is_none_or(|player| player.limits.allows_profile(name)));
    Ok(allowed.filter_map(|name| Some((distance(name)?, name))).min().map(|(_, name)| name.clone()))
}

/// Fails if a name that is no profile's was meant for one, and so must not go upstream as a plain model.
pub async fn check_plain_model(resolved: &ResolvedRequest, upstreams: &Upstreams) -> Result<()> {
    let ResolvedRequest { request, named, .. } = resolved;
    let needs_profile = request.caller.profile.is_some();
    let Some(meant) = meant_profile(named, &request.caller).await? else {
        return if needs_profile { Err(NO_PROFILE.into()) } else { Ok(()) };
    };
    if needs_profile {
        return Err(TurnError::Mistyped(meant));
    }
    match resolved.route(None, upstreams).await {
        Ok(route) if is_upstreams_own(request.model_name().profile, &route).await => Ok(()),
        Ok(_) | Err(UpstreamError::NotAllowed(_)) => Err(TurnError::Mistyped(meant)),
        Err(error) => Err(error.into()),
    }
}

/// Returns whether the upstream has a model of this name: in its settings, or in the list that it gives.
async fn is_upstreams_own(name: &str, route: &Route) -> bool {
    route.configured_model() == Some(name)
        || route.models().await.is_ok_and(|models| models.iter().any(|own| own == name))
}
