//! What the proxy adds below the client's copy of a message: the status, the card's panels, notices and a link.
//!
//! [`additions`] knows each of these by its form, and takes it out again when it comes back as history.

use super::notices;
use super::reply::ModelReply;
use super::settle::ReplyEffects;
use crate::chat::{NodeId, NodeOrigin, State};
use crate::content::Status;
use crate::live::{Branch, StageLinks, TurnSource};
use crate::reply::{self, RenderLevel};
use crate::session::additions::{self, Mark, MarkKind};
use crate::session::{Notice, PathNode};
use crate::words::Language;

/// The additions to one message.
#[derive(Default)]
pub struct Footer {
    /// One line of changes for each speaker, or a single table.
    status: Vec<String>,
    has_whole_state: bool,
    panel: Option<String>,
    /// These share one quiet line.
    pub notices: Vec<Notice>,
    /// Set if the stage shows something that the client does not get.
    stage_url: Option<String>,
}

impl Footer {
    /// Returns the footer of the reply at the branch's tip.
    pub fn of_reply(branch: &Branch, reply: &ModelReply, effects: &ReplyEffects, links: &StageLinks) -> Self {
        let options = &reply.options;
        let mut footer = match branch.path.last() {
            Some(last) if reply.claim.source == TurnSource::Client => Self::of_message(
                branch,
                last,
                &effects.before,
                options.client,
                branch.language(options.accepted_language),
                links,
            ),
            // The stage draws the state and the panels itself.
            _ => Self::default(),
        };
        // A greeting above the first reply is sent before its Session exists, so it can have no panel of its own.
        if !options.preface.trim().is_empty()
            && let Some(first) = branch.path.first()
            && matches!(first.outline.origin, NodeOrigin::Greeting(_))
            && has_html(branch, first)
        {
            footer.stage_url = Some(links.of(&branch.session));
        }
        footer.notices.clone_from(&options.notices);
        footer.notices.extend(notices::of_reply(branch, reply, effects));
        footer
    }

    /// Returns the footer of the story's last message, which took the state from `before` to the branch's.
    ///
    /// `client` is what the client is known to draw.
    pub fn of_message(
        branch: &Branch,
        message: &PathNode,
        before: &State,
        client: Option<RenderLevel>,
        language: Language,
        links: &StageLinks,
    ) -> Self {
        let has_whole_state = branch.cast.content().settings.status == Status::Full;
        let mut footer =
            Self { status: Vec::from_iter(status(branch, before, language)), has_whole_state, ..Self::default() };
        if !has_html(branch, message) {
            return footer;
        }
        let tags = branch.cast.held_tags(&branch.state);
        let rules = &branch.cast.game().rules;
        let mut lacks_frontend = false;
        branch.with_expander(&branch.state, |expander| {
            match RenderLevel::choose(branch.cast.content().settings.render, client) {
                RenderLevel::Markdown => {}
                RenderLevel::Html => {
                    let panels = reply::inline_panels(&message.node, tags, rules, expander);
                    lacks_frontend = panels.has_frontend;
                    if !panels.html.is_empty() {
                        footer.panel = Some(reply::html_block(&panels.html, language));
                    }
                }
                RenderLevel::Embed => {
                    if !reply::panels(&message.node, tags, rules, expander).is_empty() {
                        footer.panel =
                            Some(reply::embed_block(&links.embed(&branch.session, message.outline.id), language));
                    }
                }
            }
        });
        if footer.panel.is_none() || lacks_frontend {
            footer.stage_url = Some(links.of(&branch.session));
        }
        footer
    }

    /// Takes in the footer of a group's next part. Changes and notices add up, and the newest panel wins.
    pub fn follow_with(&mut self, next: Self) {
        if next.has_whole_state {
            self.status.clear();
        }
        self.status.extend(next.status);
        self.panel = next.panel.or(self.panel.take());
        self.stage_url = next.stage_url.or(self.stage_url.take());
        for notice in next.notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }

    /// Returns the text that goes after the message.
    pub fn words(&self, language: Language) -> String {
        let mut text: String = self.status.iter().chain(&self.panel).flat_map(|block| ["\n\n", block]).collect();
        text += &additions::notices(&self.notices, language);
        if let Some(url) = &self.stage_url {
            text += &additions::stage_link(url, language);
        }
        text
    }
}

/// Returns as much of the branch's game state as the profile's `status` asks for.
fn status(branch: &Branch, before: &State, language: Language) -> Option<String> {
    let after = branch.state.variables.stat_data()?;
    let before = before.variables.stat_data().unwrap_or(after);
    let write = match branch.cast.content().settings.status {
        Status::Off => return None,
        Status::Changes if before == after => return None,
        Status::Changes => reply::changes_line,
        Status::Full => reply::state_table,
    };
    let disclosure = &branch.cast.disclosure;
    write(&disclosure.shown(before), &disclosure.shown(after), &branch.cast.game().vocabulary, language)
}

/// Returns whether the stage shows more of the message than Markdown can.
fn has_html(branch: &Branch, message: &PathNode) -> bool {
    let rules = &branch.cast.game().rules;
    if rules.is_empty() && !message.node.message.text.contains('<') {
        return false;
    }
    let tags = branch.cast.held_tags(&branch.state);
    let displayed =
        branch.with_expander(&branch.state, |expander| reply::display_text(&message.node, 0, tags, rules, expander));
    reply::has_html(&displayed)
}

/// Returns `text` with a mark at its end that leads back to `node`, if the profile has marks.
pub fn with_mark(branch: &Branch, text: &str, kind: MarkKind, node: NodeId) -> String {
    if branch.cast.content().settings.marks {
        Mark { kind, session: branch.session.id, node }.after(text)
    } else {
        text.trim_end().into()
    }
}
