//! From a request to the branch that it means.

use std::sync::Arc;

use super::additions::{self, Mark, MarkKind};
use super::align::Alignment;
use super::graft::{self, Step};
use super::locate::Anchor;
use super::sent::{Sent, SentHistory};
use super::tree::Tree;
use super::{Branch, ChatRequest, Result, Session, Sessions};
use crate::chat::{Message, Node, NodeId, Origin};
use crate::content::{Profile, Role};
use crate::reply::{display_text, has_html};

pub struct Place<'a> {
    pub branch: Branch<'a>,
    /// What the client has not seen and gets above the reply: the greeting, or turns from the stage.
    pub preface: String,
    /// How many messages at the start are not to be restored.
    pub cut: usize,
    /// The reply to continue, as the client holds it.
    pub continued: Option<Sent>,
    pub system_text: String,
}

impl Sessions {
    pub(super) async fn begin(&self, request: &ChatRequest, profile: &Profile) -> Result<Branch<'_>> {
        let session = Session::begin(request.scope(), request.model_name().profile, request.conversation());
        Ok(Branch::begin(self, session, self.library.pin(profile).await?))
    }

    /// None if the request names no profile and belongs to no Session.
    pub(super) async fn locate(
        &self,
        request: &ChatRequest,
        history: &SentHistory,
        anchor: Option<Anchor>,
        profile: Option<&Profile>,
    ) -> Result<Option<Place<'_>>> {
        let (mut branch, graft) = match (anchor, profile) {
            (Some(Anchor { session, alignment }), _) => {
                let graft = graft::plan(&session.tree.lock(), &history.messages, &alignment);
                (Branch::at(self, &session, graft.stock).await?, graft)
            }
            (None, Some(profile)) => (
                self.begin(request, profile).await?,
                graft::plan(&Tree::default(), &history.messages, &Alignment::default()),
            ),
            (None, None) => return Ok(None),
        };
        let opens_with_user =
            matches!(graft.steps.first(), Some(Step::Adopt(first)) if first.role() != Role::Assistant);
        let greeting =
            (graft.stock == NodeId::ROOT && opens_with_user).then(|| branch.push_greeting(0, false)).flatten();
        let greeting = greeting.map(|shown| branch.mark(MarkKind::Preface).after(&shown));
        branch.grow(&graft).await?;
        let is_first_reply = history.messages.iter().all(|sent| sent.role() == Role::User);
        let preface =
            greeting.filter(|_| is_first_reply).or_else(|| branch.quote_missed()).map(|preface| preface + "\n\n");
        // A continuation that touched our link or mark would break it.
        let ends_with_ours = |last: &Message| last.role == Role::Assistant && additions::ends_with_any(&last.text);
        let last_spoken = request.messages.iter().rfind(|message| message.role != Role::System);
        let preface = preface.or_else(|| last_spoken.is_some_and(ends_with_ours).then(|| "\n\n".into()));
        let restores = self.settings.restore_history || history.is_resumed;
        let last_cut =
            graft.restored.filter(|_| !restores).and_then(|id| branch.history().iter().position(|node| node.id == id));
        Ok(Some(Place {
            preface: preface.unwrap_or_default(),
            // Where only the greeting is missing, the client may never have had it as a message.
            cut: last_cut.filter(|last| *last > 0).map_or(0, |last| last + 1),
            continued: history.messages.last().filter(|last| last.role() == Role::Assistant).cloned(),
            system_text: history.system_text.clone(),
            branch,
        }))
    }
}

impl Branch<'_> {
    pub(super) fn mark(&self, kind: MarkKind) -> Mark {
        Mark { kind, session: self.session.id, node: self.tip() }
    }

    fn quote_missed(&self) -> Option<String> {
        let last_seen = self.path.iter().rposition(|node| !node.unseen && node.message.role == Role::Assistant);
        let since = &self.path[last_seen.map_or(0, |last| last + 1)..];
        let names = &self.cast.game().vocabulary;
        let quote = |node: &Arc<Node>| {
            let speaker = if node.message.role == Role::User { &names.user } else { &names.character };
            let text = format!("**{speaker}:** {}", self.client_copy(&node.message.text, &self.state).trim());
            text.lines().map(|line| format!("> {line}\n")).collect::<String>()
        };
        let quotes: Vec<_> = since.iter().filter(|node| node.unseen).map(quote).collect();
        (!quotes.is_empty())
            .then(|| self.mark(MarkKind::Missed).after(&format!("> *Played on the stage:*\n>\n{}", quotes.join(">\n"))))
    }

    /// A link to the stage if the tip, or a greeting shown with it, has HTML there.
    pub(super) fn stage_footer(&self, shows_greeting: bool) -> String {
        let greeting = self.path.first().filter(|first| shows_greeting && matches!(first.origin, Origin::Greeting(_)));
        let (tags, rules) = (self.cast.held_tags(&self.state), &self.cast.game().rules);
        let may_have_html = |node: &&Arc<Node>| !rules.is_empty() || node.message.text.contains('<');
        let shows_html = |node: &Arc<Node>| {
            self.with_expander(&self.state, |expander| has_html(&display_text(node, 0, tags, rules, expander)))
        };
        let is_wanted = self.path.last().into_iter().chain(greeting).filter(may_have_html).any(shows_html);
        if is_wanted { additions::stage_link(&self.sessions.stage_link(&self.session)) } else { String::new() }
    }
}
