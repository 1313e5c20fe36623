//! Which model the stage calls, and on whose account. It has no request to tell it that.

use crate::chat::Target;
use crate::content::Profile;
use crate::library::Library;
use crate::live::{self, OpenSession, SessionError};
use crate::play::Dispatcher;
use crate::turn::Result;
use crate::upstream::route::Route;
use crate::upstream::{Destination, UpstreamError};

impl Dispatcher {
    /// Returns the upstream and model of the Session's last turn, or else the profile's, on the account of its player.
    pub async fn stage_route(&self, session: &OpenSession) -> Result<Route> {
        let library = self.library_of(session).await?;
        let name = &session.record().profile;
        // A Session outlives its profile, and then plays the cast that it pinned.
        let profile = library.profile(name).await?.unwrap_or(Profile { is_shared: true, ..Profile::default() });
        let account = library.account(name, Some(&profile)).await?;
        let cast = session.casts().load(&session.latest_state(session.head()).await?.cast).await?;
        library.check_story(name, session.id, cast.files()).await?;
        if let Some(last) = session.tree(|tree| tree.turns().next_back().map(|last| last.id))
            && let Some(record) = &session.node(last).await?.turn
        {
            let Target { upstream, model, .. } = &record.target;
            let to = Destination { upstream: Some(upstream), model: Some(model), requested: None };
            match self.upstreams.route(to, &account).await {
                Err(UpstreamError::Unknown { .. } | UpstreamError::NotAllowed(_)) => {}
                route => return Ok(route?),
            }
        }
        let to =
            Destination { upstream: profile.upstream.as_deref(), model: profile.model.as_deref(), requested: None };
        Ok(self.upstreams.route(to, &account).await?)
    }

    /// Returns the library as the Session's owner has it.
    pub(super) async fn library_of(&self, session: &OpenSession) -> live::Result<Library> {
        let Some(id) = &session.record().player else { return Ok(self.libraries.of(None)) };
        let player = self.sessions.store.player_with_id(id).await?.ok_or(SessionError::Damaged)?;
        Ok(self.libraries.of(Some(player.into())))
    }
}
