//! The links to a Session's stage and to its messages' embeds, and the tokens in them.

use subtle::ConstantTimeEq;

use super::{OpenSession, Sessions};
use crate::ambient;
use crate::chat::{NodeId, SessionId};
use crate::live::{Missing, Result, SessionError};
use crate::session::SessionRecord;

const DEAD_LINK: SessionError = SessionError::NotFound(Missing::Session);
/// In hexadecimal digits.
const EMBED_SECRET_LENGTH: usize = 32;

/// Makes links to the side port, from the URLs that tokens are appended to.
#[derive(Clone)]
pub struct StageLinks {
    pub stages: String,
    pub embeds: String,
}

impl StageLinks {
    /// Returns the link to a Session's stage. Whoever has it can play the Session.
    pub fn of(&self, session: &OpenSession) -> String {
        self.of_record(session.id, session.record())
    }

    /// Returns the link to the stage of a Session that is not open.
    pub fn of_record(&self, session: SessionId, record: &SessionRecord) -> String {
        format!("{}{session}{}", self.stages, record.stage_token)
    }

    /// Returns the address of the page that shows a trial's panels.
    pub fn trial(&self) -> String {
        format!("{}trial", self.embeds)
    }

    /// Returns the link to a message's embed. Whoever has it can read that message and its state.
    pub fn embed(&self, session: &OpenSession, node: NodeId) -> String {
        format!("{}{}{}-{}", self.embeds, session.id, embed_secret(session, node), node.0)
    }
}

impl Sessions {
    /// Ends every link to a Session, if it is stored.
    pub async fn end_links(&self, id: SessionId) -> Result<()> {
        match self.reassign(id, |record| record.stage_token = ambient::token()).await {
            Err(SessionError::NotFound(_)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Returns the Session that a stage link opens.
    pub async fn by_stage_token(&self, token: &str) -> Result<OpenSession> {
        let (id, secret) = token.split_at_checked(SessionId::DIGITS).ok_or(DEAD_LINK)?;
        let session = self.by_id(id).await?;
        check_secret(secret, &session.record().stage_token)?;
        Ok(session)
    }

    /// Returns the Session and the message that an embed's link shows.
    pub async fn by_embed_token(&self, token: &str) -> Result<(OpenSession, NodeId)> {
        let (id, rest) = token.split_at_checked(SessionId::DIGITS).ok_or(DEAD_LINK)?;
        let (secret, node) = rest.split_once('-').ok_or(DEAD_LINK)?;
        let node = NodeId(node.parse().map_err(|_| DEAD_LINK)?);
        let session = self.by_id(id).await?;
        check_secret(secret, &embed_secret(&session, node))?;
        Ok((session, node))
    }
}

/// Returns a secret that needs no storing, ends with the stage's token and cannot lead back to it.
fn embed_secret(session: &OpenSession, node: NodeId) -> String {
    let key = blake3::derive_key("agentrp-proxy embed", session.record().stage_token.as_bytes());
    blake3::keyed_hash(&key, &node.0.to_le_bytes()).to_hex()[..EMBED_SECRET_LENGTH].into()
}

fn check_secret(given: &str, wanted: &str) -> Result<()> {
    if bool::from(given.as_bytes().ct_eq(wanted.as_bytes())) { Ok(()) } else { Err(DEAD_LINK) }
}
