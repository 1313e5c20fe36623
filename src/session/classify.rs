//! Telling a turn from a command and from a request that is neither.

use super::place::Place;
use super::side::pass_through;
use super::{Branch, ChatRequest, ReplySink, Result, Sessions, TurnError, off_worker};
use crate::chat::Usage;
use crate::content::Profile;
use crate::upstream::Route;

enum Purpose<'a> {
    Turn(Place<'a>),
    /// With the words after `/rp`.
    Command(String, Branch<'a>),
    Side,
}

impl Sessions {
    /// Sees a request through. Gives what the provider says it cost.
    pub async fn answer(&self, mut request: ChatRequest, client: &ReplySink) -> Result<Usage> {
        let profile = self.library.profile(request.model_name().profile).await?;
        let profile = profile.as_deref();
        match off_worker(self.classify(&request, profile)).await? {
            Purpose::Turn(place) => {
                request.release_messages();
                self.play(place, &self.route(&request, profile, None).await?, &request.fields, false, client).await
            }
            Purpose::Command(words, branch) => {
                off_worker(self.obey(&words, branch, &request, profile, client)).await.map(|()| Usage::default())
            }
            Purpose::Side => {
                let plain_model = profile.is_none().then(|| request.model_name().profile);
                pass_through(&request, &self.route(&request, profile, plain_model).await?, client).await
            }
        }
    }

    async fn classify(&self, request: &ChatRequest, profile: Option<&Profile>) -> Result<Purpose<'_>> {
        if request.is_side_request(&self.settings.side_requests) {
            return Ok(Purpose::Side);
        }
        let (history, anchor) = self.find(request).await?;
        match (self.locate(request, &history, anchor, profile).await?, history.command) {
            (Some(place), Some(words)) => Ok(Purpose::Command(words, place.branch)),
            (Some(place), None) if history.messages.is_empty() => Ok(Purpose::Command("start".into(), place.branch)),
            (Some(place), None) => Ok(Purpose::Turn(place)),
            (None, None) if request.caller.profile.is_none() => Ok(Purpose::Side),
            (None, _) => Err(TurnError::NotFound("profile; GET /v1/models lists them")),
        }
    }

    async fn route<'a>(
        &'a self,
        request: &'a ChatRequest,
        profile: Option<&Profile>,
        fallback_model: Option<&str>,
    ) -> Result<Route<'a>> {
        let name = request.model_name();
        let defaults = profile.filter(|_| name.upstream.is_none());
        let upstream = name.upstream.or(defaults.and_then(|profile| profile.upstream.as_deref()));
        let model = name.model.or(defaults.and_then(|profile| profile.model.as_deref()));
        Ok(self.upstreams.route(upstream, model, fallback_model, request.caller.forwarded_key.as_deref()).await?)
    }
}
