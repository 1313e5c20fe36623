//! What the page and its frames write to a Session between turns.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::chat::{AmendedBy, NodeId, Scope, Untold, apply_changes, diff};
use crate::content::{CastEdit, Object, Role};
use crate::http::ApiResult;
use crate::live::{Branch, OpenSession, Sessions};
use crate::session::Notice;
use crate::turn::untold_notices;

/// A write to an object. Only the difference is applied, so a write that two pages both make counts once.
#[derive(Deserialize, ToSchema)]
#[schema(as = ObjectPatch)]
pub struct Patch {
    before: Value,
    after: Value,
}

impl Patch {
    /// Makes in `target` the changes that lead from `before` to `after`.
    pub fn apply_to(&self, target: &mut Object) {
        let mut value = Value::Object(target.clone());
        apply_changes(&mut value, &diff(&self.before, &self.after));
        if let Value::Object(patched) = value {
            *target = patched;
        }
    }
}

/// Writes to one scope of the variables, at a message or else at the head.
pub async fn write_variables(
    sessions: &Sessions,
    session: &OpenSession,
    scope: Scope,
    message: Option<NodeId>,
    patch: &Patch,
) -> ApiResult<()> {
    let write_at = async |node| {
        let editor = sessions.edit(session.id, node).await?;
        let mut state = editor.branch.state.clone();
        patch.apply_to(state.variables.edit(scope));
        editor.store(AmendedBy::Stage, state).await
    };
    if let Some(message) = message {
        let story = Branch::at_head(session).await?.story();
        let listed = story.iter().rposition(|step| step.node.id == message || step.outline.id == message);
        let node = listed.map_or(message, |index| story[index].outline.id);
        write_at(Some(node)).await?;
        // A write to the last reply has to reach the lines that have followed it.
        let last_reply = story.iter().rposition(|step| step.outline.role == Role::Assistant);
        if node == session.head() || listed.is_none() || listed < last_reply {
            return Ok(());
        }
    }
    write_at(None).await?;
    Ok(())
}

/// Who changes a message's text.
#[derive(Default, Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = RewriteAuthor)]
pub enum Author {
    /// Their edit holds on every branch.
    #[default]
    Player,
    /// Its rewrite is part of the branch's game.
    Script,
}

/// Gives a message another text, or with `None` deletes it. What it did to the state stays. Returns any notices.
pub async fn rewrite(
    sessions: &Sessions,
    session: &OpenSession,
    message: NodeId,
    text: Option<Arc<str>>,
    author: Author,
) -> ApiResult<Vec<Notice>> {
    let mut editor = sessions.edit(session.id, None).await?;
    let mut untold = Untold::default();
    match author {
        Author::Player => untold = editor.branch.edit_message(message, text).await?,
        Author::Script => editor.branch.rewrite_message(AmendedBy::Stage, message, text).await?,
    }
    editor.commit().await?;
    Ok(untold_notices(&untold))
}

/// Keeps a message from the model.
pub async fn hide(sessions: &Sessions, session: &OpenSession, message: NodeId) -> ApiResult<()> {
    let mut editor = sessions.edit(session.id, None).await?;
    let id = editor.branch.hideable(message).await?;
    editor.branch.hide(vec![id]);
    editor.commit().await?;
    Ok(())
}

/// Lets the model read a message that the player hid.
pub async fn unhide(sessions: &Sessions, session: &OpenSession, message: NodeId) -> ApiResult<()> {
    let mut editor = sessions.edit(session.id, None).await?;
    editor.branch.unhide(vec![session.node(message).await?.id]);
    editor.commit().await?;
    Ok(())
}

/// Changes the Session's own copy of a book, of its rules or of its scripts.
pub async fn edit_cast(sessions: &Sessions, session: &OpenSession, edit: CastEdit) -> ApiResult<()> {
    let editor = sessions.edit(session.id, None).await?;
    let cast = sessions.casts.edited(&editor.branch.cast, vec![edit]).await?;
    editor.adopt(AmendedBy::Stage, cast).await?;
    Ok(())
}
