//! Continuing a reply: the joined text becomes its sibling, and the state changes once for both halves.

use std::sync::Arc;

use crate::chat::{Amendment, Change, Node, NodeId, NodeOrigin, Scope, State, StateRef, StorySettings};
use crate::content::Object;
use crate::live::{Branch, Result};
use crate::session::{story_of, updates};
use crate::state::EarlierHalf;

/// The reply that a turn goes on with.
pub struct Continuation {
    /// Its place in the tree.
    pub id: NodeId,
    /// Its text, as the stage may have rewritten it.
    pub reply: Arc<Node>,
    /// Its text as the client holds it.
    pub held: Arc<str>,
    /// The state that the joined reply is settled from. None is the reply's own latest.
    base: Option<StateRef>,
    /// Set if the player has edited it.
    pub edit: Option<EditedHalf>,
}

/// An edited reply, whose update counts only if its continuation brings none.
pub struct EditedHalf {
    /// Edited or imported, which the joined reply then is too.
    pub origin: NodeOrigin,
    /// Its text without its update blocks.
    words: String,
    pub blocks: String,
    /// The message scope that it was given.
    pub variables: Object,
}

impl Continuation {
    /// Continues the branch's tip. Takes the branch back to the state before it, if it is to be settled again.
    pub async fn begin(branch: &mut Branch, held: &Arc<str>) -> Result<Option<Self>> {
        let Some(last) = branch.path.last() else { return Ok(None) };
        let id = last.outline.id;
        let told = story_of(std::slice::from_ref(last), &branch.state.game, &branch.settings).pop();
        let reply = told.map_or_else(|| Arc::clone(&last.node), |told| told.node);
        let settled = branch.session.tree(|tree| tree.outline(tree.settled_origin(id)).copied());
        // A greeting, or a reply from elsewhere, was no turn of ours that could be played again.
        let replayable = settled.filter(|node| !matches!(node.origin, NodeOrigin::Greeting(_) | NodeOrigin::Client));
        let base = replayable.map(|node| node.base);
        // Neither an edited nor an imported reply has the state that its text alone would give.
        let origin = if Arc::ptr_eq(&reply, &last.node) { reply.origin } else { NodeOrigin::Edited };
        let edit = matches!(origin, NodeOrigin::Edited | NodeOrigin::Imported).then(|| EditedHalf {
            origin,
            words: updates::without_blocks(&reply.message.text).into(),
            blocks: updates::blocks(&reply.message.text),
            variables: branch.state.variables[Scope::Message].clone(),
        });
        let continuation = Self { id, reply, held: Arc::clone(held), base, edit };
        continuation.rewind(branch).await?;
        Ok(Some(continuation))
    }

    /// Takes a branch at the continued reply to the state that the joined reply starts from.
    pub async fn rewind(&self, branch: &mut Branch) -> Result<()> {
        match self.base {
            Some(base) => branch.switch_to(base).await,
            None => Ok(()),
        }
    }

    /// Returns the state to build the prompt from. It has the `continued` state's cast if the player changed that.
    pub fn prompt_state(rewound: &State, continued: &State, settings: &StorySettings) -> State {
        if settings.is_recast_since(rewound.game.settings_revision) {
            return State { cast: continued.cast.clone(), ..rewound.clone() };
        }
        rewound.clone()
    }

    /// Returns the first half, for settling.
    pub fn earlier(&self) -> EarlierHalf<'_> {
        let text = &self.reply.message.text;
        match (self.base, &self.edit) {
            (None, _) => EarlierHalf::Settled(text),
            (Some(_), None) => EarlierHalf::Unsettled(text),
            (Some(_), Some(edit)) => EarlierHalf::Unsettled(&edit.words),
        }
    }

    /// Returns what the first half's macros wrote, if rewinding has undone that. It is stored with them expanded.
    pub fn unsettled_macro_writes(&self) -> &[Change] {
        if self.base.is_some() { &self.reply.macro_writes } else { &[] }
    }

    /// Returns the amendments that the continued reply has had, oldest first, which rewinding has left behind.
    pub async fn amendments(&self, branch: &Branch) -> Result<Vec<Amendment>> {
        let mut all = Vec::new();
        if self.base.is_some() {
            let inherited: Vec<_> = branch.session.tree(|tree| tree.inheritance(self.id).collect());
            for at in inherited.into_iter().rev() {
                all.extend(branch.session.amendments(at).await?);
            }
        }
        Ok(all)
    }
}
