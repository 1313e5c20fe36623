//! Reaching a Session whose profile its owner lacks, because it was deleted or the Session was a gift.

use super::Dispatcher;
use crate::live::{Branch, SessionError, SessionOwner};
use crate::store::SessionFilter;
use crate::turn::{LockedBranch, ResolvedRequest, Result};
use crate::words::phrase;

impl Dispatcher {
    /// Returns an unstored Session in which a new chat can ask for the caller's others under this model name.
    ///
    /// With no profile to pin, it borrows the cast of the newest of those. Returns `None` if there is none.
    pub(super) async fn begin_without_profile(&self, resolved: &ResolvedRequest) -> Result<Option<LockedBranch>> {
        let owner = resolved.request.owner(&resolved.named.name);
        let SessionOwner { scope, profile, player, .. } = &owner;
        let is_by_scope = player.is_none() && !resolved.request.is_from_host();
        let filter = SessionFilter {
            scope: is_by_scope.then_some(*scope),
            player: player.as_ref(),
            profile: Some(profile),
            limit: u32::MAX,
            ..SessionFilter::default()
        };
        let mut sessions = self.sessions.store.sessions(&filter).await?.into_iter();
        let newest = sessions.find(|listed| is_by_scope || player.is_some() || listed.record.belongs_to_host());
        let Some(newest) = newest else { return Ok(None) };
        let cast = Branch::at_head(&self.sessions.open(newest.id).await?).await?.cast;
        let mut begun = LockedBranch::begin(self.sessions.begin(owner), cast, &self.engine).await?;
        begun.options.accepted_language = resolved.request.caller.language;
        Ok(Some(begun))
    }

    /// Fails if a player has this model name only from a Session that they were given, so that no chat plays cardless.
    pub(super) async fn check_not_only_given(
        &self,
        ResolvedRequest { request, named, .. }: &ResolvedRequest,
    ) -> Result<()> {
        let Some(player) = &request.caller.player else { return Ok(()) };
        if self.sessions.store.given_profiles(&player.id).await?.contains(&named.name) {
            return Err(SessionError::BadRequest(phrase!("story-only-given")).into());
        }
        Ok(())
    }
}
