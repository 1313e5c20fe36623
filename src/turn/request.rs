//! A chat request, and who makes it.

use std::sync::Arc;

use bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

use crate::chat::{ChatRequest, Instruction};
use crate::config::Patterns;
use crate::content::{Profile, Role};
use crate::library::Library;
use crate::live::SessionOwner;
use crate::reply::{ClientSigns, RenderLevel};
use crate::session::ScopeHash;
use crate::session::site::{self, SiteParts};
use crate::store::Player;
use crate::upstream::route::Route;
use crate::upstream::{Account, Destination, UpstreamError, Upstreams};
use crate::words::Language;

/// What a chat client asks for.
pub struct Request {
    pub chat: ChatRequest,
    pub caller: Caller,
    /// The body, if it came as Chat Completions. A request with no card passes on its messages from here.
    pub as_sent: Option<Bytes>,
}

/// What the HTTP request says about who is asking.
#[derive(Debug, Default, Clone)]
pub struct Caller {
    /// The key that it has, of whatever kind.
    pub key: Option<String>,
    /// The player whose key it has.
    pub player: Option<Arc<Player>>,
    /// One of `client_keys`. It separates players and is never forwarded.
    pub listed_key: Option<String>,
    /// Whether it has a host key, which is never forwarded.
    pub has_host_key: bool,
    /// The client's key when none is needed here, for an upstream that has none of its own.
    pub forwarded_key: Option<String>,
    /// `x-agentrp-conversation`.
    pub conversation: Option<String>,
    /// From a `/p/PROFILE/v1` path.
    pub profile: Option<String>,
    /// `User-Agent`.
    pub agent: Option<String>,
    /// `X-Title`, by which some clients name themselves.
    pub title: Option<String>,
    /// The one that `Accept-Language` prefers.
    pub language: Language,
}

/// The profile that a request names.
pub struct NamedProfile {
    /// As the library spells it.
    pub name: String,
    /// None if there is none of that name. Its Sessions outlive a profile.
    pub profile: Option<Profile>,
    /// The library as the caller sees it.
    pub library: Library,
}

/// A request with what its model name and its key have been found to mean.
pub struct ResolvedRequest {
    pub request: Request,
    pub named: NamedProfile,
    /// Who pays for it.
    pub account: Account,
    /// The passages from attached files that the client had wrapped the player's line in.
    pub attached: Option<Instruction>,
    /// What a roleplay site had put around the story. Every request for a profile with no card is read so.
    pub site: Option<SiteParts>,
    /// Whether the client had put a time or a name on a command, which has been taken off.
    pub has_decorated_command: bool,
}

/// `PROFILE`, `PROFILE@UPSTREAM` or `PROFILE@UPSTREAM/MODEL`.
pub struct ModelName<'a> {
    pub profile: &'a str,
    pub upstream: Option<&'a str>,
    pub model: Option<&'a str>,
}

impl Request {
    /// Returns the parts of the request's model name.
    pub fn model_name(&self) -> ModelName<'_> {
        let (profile, route) = self.chat.model.split_once('@').unzip();
        let (upstream, model) = route.and_then(|route| route.split_once('/')).unzip();
        ModelName {
            profile: self.caller.profile.as_deref().or(profile).unwrap_or(&self.chat.model),
            upstream: upstream.or(route),
            model: model.filter(|model| !model.is_empty()),
        }
    }

    /// Returns the scope of this client's Sessions with a profile.
    pub fn scope(&self, profile: &str) -> ScopeHash {
        let user = self.chat.options.user();
        match &self.caller.player {
            Some(player) => ScopeHash::of_player(&player.id, user.as_ref(), profile),
            None => ScopeHash::new(self.caller.listed_key.as_deref(), user.as_ref(), profile),
        }
    }

    /// Returns the owner of a Session that this client begins with a profile.
    pub fn owner(&self, profile: &str) -> SessionOwner {
        SessionOwner {
            scope: self.scope(profile),
            profile: profile.into(),
            player: self.caller.player.as_ref().map(|player| player.id.clone()),
            conversation: self.conversation(),
            is_hosts: self.caller.player.is_none() && self.caller.listed_key.is_none(),
        }
    }

    /// Returns whether it is surely the host who asks. With no key, a `user` may be anyone who shares their client.
    pub fn is_from_host(&self) -> bool {
        let Caller { player, listed_key, has_host_key, .. } = &self.caller;
        *has_host_key || (player.is_none() && listed_key.is_none() && self.chat.options.user().is_none())
    }

    /// Returns a hash of the client's own id for the conversation, unless that is empty or an unfilled template.
    pub fn conversation(&self) -> Option<u64> {
        let id = self.caller.conversation.as_ref().filter(|id| !id.is_empty() && !id.contains("{{"))?;
        Some(xxh3_64(id.as_bytes()))
    }

    /// Returns what the client is known to draw, if its signs are known.
    pub fn client(&self) -> Option<RenderLevel> {
        let agent = self.caller.agent.as_deref().unwrap_or_default();
        let title = self.caller.title.as_deref().unwrap_or_default();
        ClientSigns { agent, title, tools: self.chat.options.tool_names() }.level()
    }

    /// Returns a hash that tells this client from another in the same story.
    pub fn device(&self) -> u32 {
        let agent = self.caller.agent.as_deref().unwrap_or_default();
        (xxh3_64(agent.as_bytes()) ^ self.conversation().unwrap_or(0)) as u32
    }

    /// Returns whether the client asks on its own behalf, as for a title.
    pub fn is_side_request(&self, patterns: &Patterns) -> bool {
        let first_system = self.chat.messages.first().filter(|first| first.role == Role::System);
        // A roleplay site adds the player's prefill to its own requests too.
        let asking = match self.chat.messages.as_slice() {
            [asking @ .., prefill] if prefill.role == Role::Assistant => asking,
            all => all,
        };
        let last = asking.last().filter(|last| matches!(last.role, Role::User | Role::System));
        let unlabelled = last.and_then(|last| site::own_words(&last.text, asking));
        let texts = last.into_iter().chain(first_system).map(|message| message.text.trim_start());
        texts.chain(unlabelled).any(|text| patterns.is_match(text))
    }
}

impl ResolvedRequest {
    /// Returns whether it names a profile that has a card, or several.
    pub fn has_card(&self) -> bool {
        self.named.profile.as_ref().is_some_and(|profile| profile.card.is_some() || profile.is_group())
    }

    /// Returns the route that the request takes under a profile. With none, its model is asked for by its own name.
    pub async fn route(&self, profile: Option<&Profile>, upstreams: &Upstreams) -> Result<Route, UpstreamError> {
        let name = self.request.model_name();
        let defaults = profile.filter(|_| name.upstream.is_none());
        let to = Destination {
            upstream: name.upstream.or(defaults.and_then(|profile| profile.upstream.as_deref())),
            model: name.model.or(defaults.and_then(|profile| profile.model.as_deref())),
            requested: profile.is_none().then_some(name.profile),
        };
        upstreams.route(to, &self.account).await
    }
}
