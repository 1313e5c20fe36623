//! The turns that one request has yet to get: a single one or, in a group, one for each speaker.

use std::collections::VecDeque;
use std::sync::Arc;

use super::group::speakers_at_tip;
use super::{ClaimedTurn, LockedBranch, ReplyOptions, ReplyPlace};
use crate::chat::NodeId;
use crate::live::{Admission, Result, Sessions, TurnSource};
use crate::session::parts::{PART_BREAK, label};
use crate::turn::ResolvedRequest;
use crate::upstream::route::Route;
use crate::words::Language;

/// What a turn is located from.
pub enum TurnStart {
    /// A chat client's history. The request is let go once the tree holds that, since a reply can take minutes.
    Request(Box<ResolvedRequest>),
    /// A branch that a command, the stage or an earlier speaker has led to.
    Branch(Box<LockedBranch>, Box<Route>),
}

/// The turns that one request has yet to get.
pub struct TurnQueue {
    pub source: TurnSource,
    first: Option<TurnStart>,
    /// Goes with the first turn.
    admission: Option<Admission>,
    group: Option<Box<GroupRound>>,
    speaker: Option<Arc<str>>,
    language: Language,
}

/// Who is still to speak in a group, and where.
struct GroupRound {
    waiting: VecDeque<Arc<str>>,
    place: ReplyPlace,
    /// For the speakers after the first.
    options: ReplyOptions,
    route: Route,
    has_part: bool,
    /// What the prompts of its speakers so far have said of how the state changes.
    rules: Vec<Arc<str>>,
}

impl TurnQueue {
    /// Returns the queue of a request that has been admitted.
    pub fn new(first: TurnStart, source: TurnSource, admission: Admission) -> Self {
        Self {
            source,
            first: Some(first),
            admission: Some(admission),
            group: None,
            speaker: None,
            language: Language::default(),
        }
    }

    /// Returns the member of a group whose turn was begun last, unless locating that turn failed.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// Returns the language of the turn that was begun last.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Returns whether a member of the group is to speak after the turn that was begun last.
    pub fn has_waiting_speaker(&self) -> bool {
        self.group.as_ref().is_some_and(|group| !group.waiting.is_empty())
    }

    /// Takes the game's rules from one speaker's prompt, and returns those of all the round's speakers so far.
    pub fn gather_rules(&mut self, rules: Vec<Arc<str>>) -> Vec<Arc<str>> {
        let Some(group) = &mut self.group else { return rules };
        for rule in rules {
            if !group.rules.contains(&rule) {
                group.rules.push(rule);
            }
        }
        group.rules.clone()
    }

    /// Has the next speaker answer after this reply, which is stored.
    pub fn go_on_after(&mut self, reply: NodeId) {
        if let Some(group) = &mut self.group {
            group.place = ReplyPlace::Stored(group.place.session(), reply);
            group.has_part = true;
        }
    }

    /// Returns where the next turn starts, if there is one. For a later speaker it locks the Session again.
    pub async fn next_start(&mut self, sessions: &Sessions) -> Result<Option<TurnStart>> {
        self.speaker = None;
        let Some(group) = self.group.as_ref().filter(|group| !group.waiting.is_empty()) else {
            return Ok(self.first.take());
        };
        let (branch, lock) = group.place.lock(sessions).await?;
        let locked = LockedBranch { branch, lock, options: group.options.clone() };
        Ok(Some(TurnStart::Branch(locked.into(), group.route.clone().into())))
    }

    /// Decides who speaks, on a group's first turn. Returns whether anyone does, as a lone character always will.
    pub(super) fn choose_speakers(&mut self, locked: &mut LockedBranch, route: &Route) -> bool {
        if self.group.is_some() || !locked.branch.cast.content().is_group() {
            return true;
        }
        let speakers = locked.options.speakers.take().unwrap_or_else(|| speakers_at_tip(locked));
        let has_speaker = !speakers.is_empty();
        let options = locked.options.clone();
        self.group = Some(Box::new(GroupRound {
            waiting: speakers.into(),
            place: ReplyPlace::of(&locked.branch),
            options: ReplyOptions { continued: None, preface: String::new(), notices: Vec::new(), ..options },
            route: route.clone(),
            has_part: false,
            rules: Vec::new(),
        }));
        has_speaker
    }

    /// Makes the tip the head and claims its reply, in a group for the next speaker.
    ///
    /// A new Session is stored only with that reply.
    pub(super) async fn claim(&mut self, locked: LockedBranch, route: Route) -> Result<Box<ClaimedTurn>> {
        self.language = locked.language();
        let LockedBranch { mut branch, lock, mut options } = locked;
        let mut speaker = None;
        if let Some(group) = &mut self.group
            && let Some(name) = group.waiting.pop_front()
        {
            branch.hand_to(Some(&name)).await?;
            if options.continued.is_none() {
                let lead = if group.has_part { PART_BREAK } else { "" };
                options.label = format!("{lead}{}", label(&name));
            }
            speaker = Some(name);
        }
        let previous_head = branch.session.head();
        if branch.session.is_stored() {
            branch.select();
            branch.commit(&lock).await?;
        }
        let kept = branch.path.len() - usize::from(options.continued.is_some());
        let after = branch.path[..kept].last().map_or(NodeId::ROOT, |last| last.outline.id);
        let claim = branch.session.claim(self.source, after, branch.cast.speaker().cloned()).await?;
        self.speaker = speaker;
        let admission = self.admission.take();
        Ok(ClaimedTurn { branch, options, route, claim, previous_head, overflows: 0, admission }.into())
    }
}
