//! What the proxy adds below the client's copy of a message: the status, panels, notices, a link and choices.
//!
//! [`additions`] knows each of these by its form, and takes it out again when it comes back as history.

use std::sync::Arc;

use super::notices;
use super::reply::ModelReply;
use super::settle::ReplyEffects;
use crate::chat::{NodeId, State};
use crate::content::Status;
use crate::live::{Branch, StageLinks, TurnSource};
use crate::reply::{self, GamePanel, RenderLevel};
use crate::session::additions::{self, Mark, MarkKind};
use crate::session::{Notice, PathNode};
use crate::text::Expander;
use crate::words::Language;

/// The additions to one message.
#[derive(Default)]
pub struct Footer {
    /// One line of changes for each speaker, or a table.
    status: Vec<String>,
    has_whole_state: bool,
    panel: Option<String>,
    /// These share one quiet line.
    pub notices: Vec<Notice>,
    /// Set if the stage shows something that the client does not get.
    stage_url: Option<String>,
    choices: Vec<Arc<str>>,
}

impl Footer {
    /// Returns the footer of the reply at the branch's tip.
    pub fn of_reply(branch: &Branch, reply: &ModelReply, effects: &ReplyEffects, links: &StageLinks) -> Self {
        let options = &reply.options;
        let mut footer = match branch.path.last() {
            Some(last) if reply.claim.source == TurnSource::Client => Self::of_message(
                branch,
                last,
                Some(&effects.before),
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
            && first.outline.origin.is_greeting()
            && has_html(branch, first)
        {
            footer.stage_url = Some(links.of(&branch.session));
        }
        footer.notices.clone_from(&options.notices);
        footer.notices.extend(notices::of_reply(branch, reply, effects));
        footer
    }

    /// Returns the footer of the story's last message. If that is new, `before` is the state that it began from.
    ///
    /// `client` is what the client is known to draw.
    pub fn of_message(
        branch: &Branch,
        message: &PathNode,
        before: Option<&State>,
        client: Option<RenderLevel>,
        language: Language,
        links: &StageLinks,
    ) -> Self {
        let settings = &branch.cast.content().settings;
        let level = RenderLevel::choose(settings.render, client);
        let game_panel = branch.cast.game_panel(before.unwrap_or(&branch.state), &branch.state, language);
        let mut footer = Self {
            status: match &game_panel {
                Some(panel) => status_of_panel(panel, settings.status, level, before.is_none(), language),
                None => Vec::from_iter(status(branch, before.unwrap_or(&branch.state), language)),
            },
            has_whole_state: settings.status == Status::Full,
            choices: branch.state.game.tracker.choices.clone(),
            ..Self::default()
        };
        let has_html = has_html(branch, message);
        let tags = branch.cast.held_tags(&branch.state);
        let rules = &branch.cast.game().rules;
        let mut is_shown_whole = false;
        match level {
            RenderLevel::Markdown => {}
            RenderLevel::Html => {
                let draw = |expander: &mut Expander| reply::inline_panels(&message.node, tags, rules, expander);
                let own = has_html.then(|| branch.with_expander(&branch.state, draw));
                is_shown_whole = own.as_ref().is_some_and(|own| !own.html.is_empty() && !own.has_frontend);
                let html: String =
                    own.map(|own| own.html).into_iter().chain(game_panel.map(|panel| panel.html())).collect();
                footer.panel = (!html.is_empty()).then(|| reply::html_block(&html, language));
            }
            RenderLevel::Embed => {
                let has_any = |expander: &mut Expander| !reply::panels(&message.node, tags, rules, expander).is_empty();
                is_shown_whole = has_html && branch.with_expander(&branch.state, has_any);
                if is_shown_whole || game_panel.is_some() || !footer.choices.is_empty() {
                    // The embed has them as buttons.
                    let choices = reply::numbered_choices(&std::mem::take(&mut footer.choices));
                    let url = links.embed(&branch.session, branch.tip());
                    footer.panel = Some(reply::embed_block(&url, &choices, language));
                }
            }
        }
        if has_html && !is_shown_whole {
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
        self.choices = next.choices;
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
        text + &reply::numbered_choices(&self.choices)
    }
}

/// Returns the Markdown of our own panel. Where nothing richer draws that, its table comes with any change or `is_recap`.
fn status_of_panel(
    panel: &GamePanel,
    status: Status,
    level: RenderLevel,
    is_recap: bool,
    language: Language,
) -> Vec<String> {
    let has_table = match status {
        Status::Off => return Vec::new(),
        // The HTML lists the changes itself.
        Status::Changes if level == RenderLevel::Html => return Vec::new(),
        Status::Changes => level == RenderLevel::Markdown && (is_recap || !panel.changes.is_empty()),
        Status::Full => true,
    };
    panel.table(language).filter(|_| has_table).into_iter().chain(panel.changes_line(language)).collect()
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
