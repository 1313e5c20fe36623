//! One roleplay turn, from a request to a committed reply.
//!
//! Each step takes the value of the step before, so the compiler keeps them in order:
//! `locate` → [`Located`] → `prepare` → `Prepared` → `relay` → `Replied` → `settle` → `SettledReply` → `commit`.

mod amend;
mod branch;
mod chores;
mod commands;
mod commit;
mod continuation;
mod draft;
mod engine;
mod error;
mod footer;
mod greeting;
mod grow;
mod locate;
mod memory;
mod mistyped;
mod notices;
mod prepare;
mod receive;
mod relay;
mod repair;
mod replay;
mod request;
mod round;
mod sessions;
mod settle;
mod side;
mod sink;
mod stage;
mod totals;
mod transfer;
mod trial;

use std::sync::Arc;

use crate::chat::Ending;
use crate::config::ChatConfig;
use crate::library::Libraries;
use crate::upstream::Upstreams;
pub use branch::Branch;
pub use chores::Chores;
use commit::{Committed, commit};
pub use engine::{Admission, Engine};
pub use error::TurnError;
use footer::Footer;
use locate::Located;
use memory::learn_correction;
pub use memory::{MemoryEdit, MemoryReport};
use prepare::prepare;
use relay::{Relayed, relay};
use repair::repair;
pub use replay::replay;
pub use request::{Caller, Request};
pub use sessions::{OpenSession, Presence, ReplicaLink, ReplyDraft, Sessions, StageLinks};
use settle::settle;
pub use sink::{ReplySink, RequestKind, Spending};
pub use stage::{ScriptPrompt, StageMove};
pub use totals::Totals;
pub use transfer::export;
pub use trial::first_prompt;

type Result<T> = std::result::Result<T, TurnError>;

/// The parts that turns are played with. Its methods only hand each step the parts that it uses.
pub struct Turns {
    pub sessions: Sessions,
    pub libraries: Arc<Libraries>,
    pub upstreams: Arc<Upstreams>,
    pub engine: Engine,
    pub chores: Chores,
    pub links: StageLinks,
    pub settings: ChatConfig,
}

impl Turns {
    /// Plays one turn, for a chat client, the stage or a member of a group. Gives how it ended, and its footer.
    ///
    /// A reply that breaks off is stored as unfinished and changes no state. Its error is returned once that is done.
    /// The short steps are boxed, or every open stream would keep room for the largest of them.
    async fn play(&self, mut located: Located, client: &ReplySink) -> Result<(Ending, Footer)> {
        let mut replied = loop {
            let prepared = Box::pin(prepare(located, &self.engine, &self.chores)).await?;
            match relay(prepared, &self.engine, client).await? {
                Relayed::Replied(replied) => break replied,
                // The prompt was too long, or there is a fallback. Either way it needs building again.
                Relayed::Refused(again) => located = *again,
            }
        };
        Box::pin(repair(&mut replied, &self.sessions, &self.engine, client)).await?;
        let _pace = self.engine.pace_settling().await;
        let footer = loop {
            let settled = Box::pin(settle(&replied, &self.sessions, &self.engine)).await?;
            match Box::pin(commit(settled, &self.engine, &self.links)).await? {
                Committed::Stored { footer } => break footer,
                // Someone amended the state meanwhile, and the reply's updates belong on top of that.
                Committed::Outdated => continue,
            }
        };
        learn_correction(&replied.node, &self.sessions.store).await;
        self.chores.follow(&replied);
        Ok((replied.into_ending()?, footer))
    }
}
