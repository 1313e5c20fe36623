//! Whose a Session is, and the keys by which it is found.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::chat::{Fingerprint, PlayerId};

/// Whose a Session is. It changes when the Session is handed over or goes on under another profile, or its links end.
#[derive(Debug, Clone)]
pub struct SessionRecord {
    /// Of the profile that it was last played under.
    pub scope: ScopeHash,
    pub profile: String,
    /// Of the other profiles that its owner has played it under.
    pub other_scopes: Vec<ScopeHash>,
    pub stage_token: String,
    /// A hash of the client's own id for the conversation.
    pub conversation: Option<u64>,
    pub made_ms: i64,
    /// The player that it belongs to, and who pays for it.
    pub player: Option<PlayerId>,
    /// Set if a chat client of the host's played it. The scope does not tell that once there is a `user` in it.
    pub is_hosts: bool,
}

/// A hash of the client's key or player, the `user` field and the profile. A request finds only Sessions of its own.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct ScopeHash(pub u64);

/// An entry in the index of what clients were shown.
#[derive(Debug, Clone, Copy)]
pub struct Lookup {
    pub key: u64,
    /// The message before it, which ranks entries that share a key.
    pub context: Fingerprint,
}

impl SessionRecord {
    /// Returns every scope in which a request finds the Session.
    pub fn scopes(&self) -> impl Iterator<Item = ScopeHash> {
        [self.scope].into_iter().chain(self.other_scopes.iter().copied())
    }

    /// Returns whether a request of this scope finds the Session.
    pub fn is_in(&self, scope: ScopeHash) -> bool {
        self.scopes().any(|own| own == scope)
    }

    /// Returns whether the Session is known to be the host's, and so neither a player's nor a listed key's.
    pub fn belongs_to_host(&self) -> bool {
        self.is_hosts || self.scope == ScopeHash::new(None, None, &self.profile)
    }

    /// Has the same owner go on under a profile. The scopes so far still find the Session.
    pub fn switch_profile(&mut self, profile: &str, scope: ScopeHash) {
        self.other_scopes = self.scopes().filter(|own| *own != scope).collect();
        self.scope = scope;
        self.profile = profile.into();
    }

    /// Makes its current scope the only one that finds the Session, and says whether that is the host's.
    pub fn hand_over(&mut self, is_hosts: bool) {
        self.other_scopes.clear();
        self.is_hosts = is_hosts;
    }
}

impl ScopeHash {
    /// Returns the scope of a key, user and profile. Stored Sessions hold it, so it can never be computed otherwise.
    pub fn new(listed_key: Option<&str>, user: Option<&Value>, profile: &str) -> Self {
        Self::of(&json!([listed_key, user, profile]))
    }

    /// Returns a player's scope, which stays the same when their key or name is replaced.
    pub fn of_player(player: &PlayerId, user: Option<&Value>, profile: &str) -> Self {
        Self::of(&json!([{ "player": player }, user, profile]))
    }

    fn of(identity: &Value) -> Self {
        let hash = blake3::derive_key("agentrp-proxy scope", identity.to_string().as_bytes());
        Self(hash.first_chunk().copied().map_or(0, u64::from_le_bytes))
    }

    /// Returns the index entry of a reply, or of its first few words.
    pub fn reply(self, fingerprint: Fingerprint, context: Fingerprint) -> Lookup {
        Lookup { key: xxh3_64_with_seed(&fingerprint.0.to_le_bytes(), self.0), context }
    }

    /// Returns the index entry of a story's first line or, with no fingerprint, of one that has no line yet.
    pub fn first_line(self, fingerprint: Fingerprint) -> Lookup {
        // A fingerprint holds its message's role, so no reply has the same entry.
        self.reply(fingerprint, Fingerprint::default())
    }

    /// Returns the index entry of a command's answer that carries no mark.
    pub fn answer(self, fingerprint: Fingerprint) -> Lookup {
        Self(!self.0).reply(fingerprint, Fingerprint::default())
    }
}
