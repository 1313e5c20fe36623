//! Editing, deleting and hiding the messages of a story, outside the chat client.

use std::sync::Arc;

use super::{Branch, Result, SessionError};
use crate::chat::{AmendedBy, Node, NodeId, Setting, Untold};
use crate::content::Role;
use crate::session::updates;
use crate::words::phrase;

impl Branch {
    /// Returns the name that a message was written under. A narrator's line and a tool's result may have none.
    pub fn author_of<'a>(&'a self, node: &'a Node) -> Option<&'a Arc<str>> {
        let names = &self.cast.game().vocabulary;
        let usual = match node.message.role {
            Role::User => self.settings.former_name_at(node.id).or(Some(&names.user)),
            Role::Assistant => Some(&names.character),
            Role::System | Role::Tool => None,
        };
        node.speaker.as_ref().or(usual)
    }

    /// Gives a message another text on every branch or, with `None`, deletes it. A reply keeps its update blocks.
    ///
    /// Returns what the player is to be told of it.
    pub async fn edit_message(&mut self, id: NodeId, mut text: Option<Arc<str>>) -> Result<Untold> {
        let original = self.session.node(id).await?;
        let id = original.id;
        let told = self.settings.edits.get(&id).or(self.state.game.rewrites.get(&id)).cloned().flatten();
        let old = told.as_deref().unwrap_or(&original.message.text);
        let mut untold = Untold::default();
        if let Some(edited) = &mut text {
            let has_state = self.cast.game().has_own_state(&self.state);
            untold.has_typed_update = has_state && !updates::typed(old, edited).is_empty();
            if original.message.role == Role::Assistant {
                *edited = updates::with_blocks_of(old, edited).into();
            }
        }
        self.put_edit(id, text);
        Ok(untold)
    }

    /// Lets a script rewrite or delete a message on this branch. If the player has edited it, it changes their edit.
    pub async fn rewrite_message(&mut self, by: AmendedBy, id: NodeId, text: Option<Arc<str>>) -> Result<()> {
        let id = self.session.node(id).await?.id;
        if self.settings.edits.contains_key(&id) {
            self.put_edit(id, text);
            return Ok(());
        }
        let mut state = self.state.clone();
        Arc::make_mut(&mut state.game).rewrites.insert(id, text);
        self.amend(by, state).map(drop)
    }

    pub(super) fn put_edit(&mut self, id: NodeId, text: Option<Arc<str>>) {
        if self.settings.edits.get(&id) != Some(&text) {
            self.revise(Setting::Messages(vec![id]), |settings| {
                settings.edits.insert(id, text);
            });
        }
    }

    /// Keeps these messages from the model, on every branch.
    pub fn hide(&mut self, ids: Vec<NodeId>) {
        self.revise(Setting::Messages(ids.clone()), |settings| settings.hidden.extend(ids));
    }

    /// Lets the model read these messages again.
    pub fn unhide(&mut self, ids: Vec<NodeId>) {
        self.revise(Setting::Messages(ids.clone()), |settings| settings.hidden.retain(|id| !ids.contains(id)));
    }

    /// Fails if a reply is hidden or deleted, so that the model could not go on with it.
    pub fn check_continuable(&self, id: NodeId) -> Result<()> {
        if self.settings.hidden.contains(&id) {
            return Err(SessionError::BadRequest(phrase!("story-reply-hidden")));
        }
        if self.settings.edits.get(&id).is_some_and(Option::is_none) {
            return Err(SessionError::BadRequest(phrase!("story-reply-deleted")));
        }
        Ok(())
    }

    /// Returns the id under which a message is hidden. Fails for one that a provider needs.
    pub async fn hideable(&self, id: NodeId) -> Result<NodeId> {
        let node = self.session.node(id).await?;
        if node.message.is_in_call_chain() {
            return Err(SessionError::BadRequest(phrase!("story-cannot-hide-tool")));
        }
        Ok(node.id)
    }
}
