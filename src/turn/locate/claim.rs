//! A request's place in its Session, and the claim on the reply that goes there.

use std::sync::Arc;

use crate::cast::LoadedCast;
use crate::chat::{ClientPrompt, Instruction, NodeId, Options, SessionId};
use crate::live::{Admission, Branch, Engine, OpenSession, ReplyClaim, Result, Sessions, WriteLock};
use crate::reply::RenderLevel;
use crate::session::{CommandPlace, Notice};
use crate::upstream::route::Route;
use crate::words::Language;

/// A request's place in its Session, which is locked. Nothing of it is stored yet.
pub struct LockedBranch {
    pub branch: Branch,
    pub lock: WriteLock,
    pub options: ReplyOptions,
}

/// What a request says about the reply that it wants, besides where that goes.
#[derive(Default, Clone)]
pub struct ReplyOptions {
    /// The request's own fields, for the provider.
    pub request: Options,
    /// On the stage it is what a chat client last sent, if any has.
    pub client_text: Option<Arc<ClientPrompt>>,
    pub instruction: Option<Instruction>,
    /// Where in a client's chat the command stands that ends its request.
    pub command: Option<CommandPlace>,
    /// The name that a roleplay site had put before the newest line, or before that command.
    pub line_speaker: Option<Arc<str>>,
    /// Whether the request holds no message of the story, as when a client sends only its system text.
    pub has_no_message: bool,
    /// The reply to continue, as the client holds it.
    pub continued: Option<Arc<str>>,
    /// How many messages at the start the client cut off and gets back, and how many it does not get back.
    pub restored: usize,
    pub cut: usize,
    /// What the client has not seen and gets above the reply: the greeting, or turns from the stage.
    pub preface: String,
    /// What the player is to be told below the reply.
    pub notices: Vec<Notice>,
    pub device: Option<u32>,
    /// What the client is known to draw.
    pub client: Option<RenderLevel>,
    /// The one that the client prefers. The profile's `language` comes before it.
    pub accepted_language: Language,
    /// In a group, who is to speak, if that is decided already.
    pub speakers: Option<Vec<Arc<str>>>,
    /// What opens a member's part, once that has any text.
    pub label: String,
}

/// A turn whose message is the Session's head, and whose reply others wait for.
pub struct ClaimedTurn {
    pub branch: Branch,
    pub options: ReplyOptions,
    pub route: Route,
    pub claim: ReplyClaim,
    /// Where the player was before this request.
    pub previous_head: NodeId,
    /// How often a provider has found this turn's prompt too long.
    pub overflows: usize,
    pub admission: Option<Admission>,
}

/// Where a reply belongs. A stored Session's tree is not held while the provider writes.
pub enum ReplyPlace {
    Stored(SessionId, NodeId),
    New(Box<Branch>),
}

impl ReplyPlace {
    /// Returns the place at a branch's tip.
    pub fn of(branch: &Branch) -> Self {
        let session = &branch.session;
        if session.is_stored() { Self::Stored(session.id, branch.tip()) } else { Self::New(branch.clone().into()) }
    }

    /// Returns the id of the reply's Session.
    pub fn session(&self) -> SessionId {
        match self {
            Self::Stored(session, _) => *session,
            Self::New(branch) => branch.session.id,
        }
    }

    /// Locks the Session again, and returns the branch that ends here.
    pub async fn lock(&self, sessions: &Sessions) -> Result<(Branch, WriteLock)> {
        match self {
            Self::New(branch) => Ok((Branch::clone(branch), branch.session.clone().lock_new().await)),
            Self::Stored(session, tip) => {
                let lock = sessions.lock(*session).await?;
                Ok((Branch::at(&lock.session, *tip).await?, lock))
            }
        }
    }
}

impl LockedBranch {
    /// Returns the language in which the request is answered.
    pub fn language(&self) -> Language {
        self.branch.language(self.options.accepted_language)
    }

    /// Returns the root of a Session that is not stored yet.
    pub async fn begin(session: OpenSession, cast: Arc<LoadedCast>, engine: &Engine) -> Result<Self> {
        let lock = session.clone().lock_new().await;
        Ok(Self { branch: Branch::begin(session, cast, engine).await?, lock, options: ReplyOptions::default() })
    }
}
