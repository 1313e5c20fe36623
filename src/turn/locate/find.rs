//! Finding the Session that a client's history belongs to.

use std::time::Duration;

use super::Locator;
use crate::chat::{Message, NodeId, SessionId};
use crate::content::{ClientNames, Role};
use crate::live::{Engine, OpenSession, ReplyClaim, Result, Sessions, TurnSource};
use crate::session::additions::{Mark, MarkKind};
use crate::session::fingerprint::opening;
use crate::session::parts::Speakers;
use crate::session::site::SiteParts;
use crate::session::{
    Anchor, MatchScore, RewrittenReply, ScopeHash, SentHistory, SentMessage, Tree, is_distinctive, judge,
    set_greeting_apart, unfold,
};
use crate::turn::ResolvedRequest;

/// Once a reply is found, how many older ones may still offer a longer agreement.
const SECOND_LOOKS: usize = 3;
/// How many of the newest replies may have been edited.
const REWRITTEN_REPLIES: usize = 4;
/// Past the newest, how many replies are looked up at a time.
const BATCH: usize = 128;
/// A client that stops a reply may send it back before we have seen it hang up.
const STOP_PATIENCE: Duration = Duration::from_secs(2);

/// A Session, and where in it the known part of the client's history ends.
pub struct SessionMatch {
    pub session: OpenSession,
    pub anchor: Anchor,
}

/// A client's history as it was read, and its place if that is known.
pub type LocatedHistory = (SentHistory, Option<SessionMatch>);
type ScoredMatch = (MatchScore, SessionMatch);
/// The nodes that are indexed under one key.
type Candidates = Vec<(SessionId, NodeId)>;

/// A search of one scope.
pub struct SessionSearch<'a> {
    pub scope: ScopeHash,
    pub conversation: Option<u64>,
    pub site: Option<&'a SiteParts>,
    /// The names at which a group's rounds are split into parts.
    pub speakers: &'a Speakers,
    pub sessions: &'a Sessions,
    pub engine: &'a Engine,
}

impl Locator {
    /// Returns a client's search among the Sessions of one scope.
    pub(super) fn search<'a>(
        &'a self,
        resolved: &'a ResolvedRequest,
        scope: ScopeHash,
        speakers: &'a Speakers,
    ) -> SessionSearch<'a> {
        let Self { sessions, engine, .. } = self;
        let site = resolved.site.as_ref();
        SessionSearch { scope, conversation: resolved.request.conversation(), site, speakers, sessions, engine }
    }
}

impl SessionSearch<'_> {
    /// Reads a request's history and finds its place, after waiting for any reply that belongs in it.
    pub async fn find_when_quiet(&self, messages: &[Message]) -> Result<LocatedHistory> {
        let (history, found) = self.find_folded(messages).await?;
        // A first reply that was stopped is in no stored Session yet, but the mark above it names one.
        let prefaced =
            || messages.iter().rev().find_map(|message| Mark::split(&message.text)).map(|(_, mark, _)| mark.session);
        let Some(id) = found.as_ref().map(|found| found.session.id).or_else(prefaced) else {
            return Ok((history, found));
        };

        let presence = self.sessions.presence(id);
        self.sessions.load_other_claims(id, &presence).await?;
        let is_on_stage = |source| source == TurnSource::Stage;
        let is_known = |index: usize| {
            found.as_ref().is_some_and(|SessionMatch { session, anchor }| {
                anchor.covered == index + 1 && session.tree(|tree| ends_with(tree, &history, *anchor))
            })
        };
        if presence.is_busy(is_on_stage) {
            presence.wait(is_on_stage, ReplyClaim::EXPIRY).await;
        } else if presence.is_busy(|_| true) && history.replies().next().is_some_and(|newest| !is_known(newest)) {
            presence.wait(|_| true, STOP_PATIENCE).await;
        } else {
            return Ok((history, found));
        }
        self.find_folded(messages).await
    }

    /// Finds a history's place. A quotation that opens it is read as a reply only if it is one of ours.
    async fn find_folded(&self, messages: &[Message]) -> Result<LocatedHistory> {
        if let Some(unfolded) = unfold(messages) {
            let (history, found) = self.find(&unfolded).await?;
            let quotes_ours = |SessionMatch { session, anchor }: &SessionMatch| {
                let Some(quoted) = history.messages.first() else { return true };
                session.tree(|tree| tree.upwards(anchor.node).any(|node| quoted.matches(node)))
            };
            if found.as_ref().is_some_and(quotes_ours) {
                return Ok((history, found));
            }
        }
        self.find(messages).await
    }

    /// Reads a history, and finds its place in this scope.
    async fn find(&self, messages: &[Message]) -> Result<LocatedHistory> {
        let mut history = self.engine.compute(|| self.read(messages)).await;
        let marked = match history.mark {
            Some((mark, _)) => self.open(mark.session).await?,
            None => None,
        };
        if marked.is_none() {
            history.mark = None;
            self.drop_leading_answer(&mut history).await?;
        }
        self.join_continuations(&mut history).await?;

        let known = match (self.newest_known_reply(&history, marked.as_ref()).await?, marked) {
            (Some((_, found)), _) => Some(found),
            (None, Some(session)) => history
                .mark
                .map(|(mark, covered)| SessionMatch { session, anchor: Anchor { node: mark.node, covered } }),
            (None, None) => self.unmarked_answer(&history).await?,
        };
        let Some(mut known) = known else { return Ok((history, None)) };
        if self.may_keep_greeting() {
            known.anchor = known.session.tree(|tree| set_greeting_apart(tree, &mut history, known.anchor));
        }
        let found = self.past_rewritten_replies(&history, known).await?;
        Ok((history, Some(found)))
    }

    fn read(&self, messages: &[Message]) -> SentHistory {
        let mut history = SentHistory::read(messages).in_parts(self.speakers);
        if self.site.is_some_and(|site| site.has_labels) {
            history.take_labels();
        }
        history
    }

    /// Returns whether the client is a site, which may cut its history below the greeting.
    fn may_keep_greeting(&self) -> bool {
        self.site.is_some_and(|site| site.had_full_stop)
    }

    async fn open(&self, id: SessionId) -> Result<Option<OpenSession>> {
        Ok(self.sessions.find(id).await?.filter(|session| session.record().is_in(self.scope)))
    }

    /// Returns whether a Session's character has another name than the client gives, and no mark leads there anyway.
    async fn is_named_otherwise(&self, session: &OpenSession, history: &SentHistory) -> Result<bool> {
        match self.site.filter(|_| history.mark.is_none()) {
            Some(site) => has_other_name(session, &site.names).await,
            None => Ok(false),
        }
    }

    /// Drops an unmarked answer that opens the history, where the client has cut the command before it.
    async fn drop_leading_answer(&self, history: &mut SentHistory) -> Result<()> {
        let leading = history.messages.iter().take_while(|sent| sent.role() == Role::Assistant && !sent.is_greeting);
        let places = if self.may_keep_greeting() { 2 } else { 1 };
        let identities: Vec<_> = leading.take(places).map(SentMessage::fingerprint).collect();
        for (index, identity) in identities.into_iter().enumerate() {
            if !self.sessions.store.look_up(&[self.scope.answer(identity)], None).await?.concat().is_empty() {
                history.unmarked_answer.get_or_insert((identity, index + 1));
                history.remove(index);
                break;
            }
        }
        Ok(())
    }

    /// Joins two replies in a row if we stored them as one. Otherwise a line between them was deleted, or never was.
    async fn join_continuations(&self, history: &mut SentHistory) -> Result<()> {
        let mut index = 1;
        while index < history.messages.len() {
            if let Some(joined) = history.messages[index - 1].joined_with(&history.messages[index]) {
                let lookup = self.scope.reply(joined.fingerprint(), Default::default());
                let within = history.mark.map(|(mark, _)| mark.session);
                let is_silent = |index: usize| history.messages[index].fingerprint() == joined.fingerprint();
                if !is_silent(index) && !self.sessions.store.look_up(&[lookup], within).await?.concat().is_empty() {
                    history.messages[index - 1] = joined;
                    history.remove(index);
                    continue;
                }
            }
            index += 1;
        }
        Ok(())
    }

    /// Returns the newest reply that is known and confirmed, unless one just before it explains more of the history.
    pub async fn newest_known_reply(
        &self,
        history: &SentHistory,
        within: Option<&OpenSession>,
    ) -> Result<Option<ScoredMatch>> {
        let replies: Vec<_> = history.replies().collect();
        let (newest, older) = replies.split_at(replies.len().min(1));
        let mut best: Option<ScoredMatch> = None;
        let mut looks_left = SECOND_LOOKS;
        for batch in [newest].into_iter().chain(older.chunks(BATCH)) {
            let is_worth_a_look = |index: &&usize| best.as_ref().is_none_or(|(score, _)| score.agreement <= **index);
            let limit = if best.is_some() { looks_left } else { BATCH };
            let batch: Vec<_> = batch.iter().filter(is_worth_a_look).take(limit).copied().collect();
            for (index, indexed) in batch.iter().zip(self.look_up(history, &batch, within).await?) {
                if best.is_some() && looks_left == 0 {
                    return Ok(best);
                }
                looks_left -= usize::from(best.is_some());
                let found = self.best_of(history, *index, indexed).await?;
                let most = best.as_ref().map(|(score, _)| score.agreement);
                best = found.filter(|(score, _)| Some(score.agreement) > most).or(best);
            }
        }
        Ok(best)
    }

    /// Returns, for each reply, the nodes that are indexed under all of it and under its first words.
    async fn look_up(
        &self,
        history: &SentHistory,
        replies: &[usize],
        within: Option<&OpenSession>,
    ) -> Result<Vec<[Candidates; 2]>> {
        if replies.is_empty() {
            return Ok(Vec::new());
        }
        let lookups = |index: &usize| {
            let reply = &history.messages[*index];
            let context = history.messages[..*index].last().map(|before| before.fingerprint()).unwrap_or_default();
            [reply.fingerprint(), opening(&reply.message).unwrap_or_default()].map(|key| self.scope.reply(key, context))
        };
        let lookups: Vec<_> = self.engine.compute(|| replies.iter().flat_map(lookups).collect()).await;
        let indexed = self.sessions.store.look_up(&lookups, within.map(|session| session.id)).await?;
        Ok(indexed.as_chunks().0.to_vec())
    }

    async fn best_of(
        &self,
        history: &SentHistory,
        index: usize,
        lists: [Candidates; 2],
    ) -> Result<Option<ScoredMatch>> {
        let mut best: Option<ScoredMatch> = None;
        for candidates in lists {
            for (id, node) in candidates {
                let Some(session) = self.open(id).await? else { continue };
                let is_named_otherwise = self.is_named_otherwise(&session, history).await?;
                // An author may rename their character.
                if is_named_otherwise && !is_distinctive(&history.messages[index].message) {
                    continue;
                }
                let Some(outline) = session.tree(|tree| tree.outline(node).copied()) else { continue };
                session.load_texts(&[node, outline.parent]).await?;
                let anchor = Anchor { node, covered: index + 1 };
                let score = self.engine.compute(|| session.tree(|tree| judge(tree, history, anchor))).await;
                let Some(mut score) = score else { continue };
                score.is_same_character = !is_named_otherwise;
                score.is_same_conversation =
                    self.conversation.is_some() && self.conversation == session.record().conversation;
                if best.as_ref().is_none_or(|(known, _)| score > *known) {
                    best = Some((score, SessionMatch { session, anchor }));
                }
            }
            if best.is_some() {
                break;
            }
        }
        Ok(best)
    }

    /// Returns the newest Session that gave the history's unmarked answer and has not gone another way since.
    ///
    /// If all have, the player has changed the line after it, and the newest counts.
    async fn unmarked_answer(&self, history: &SentHistory) -> Result<Option<SessionMatch>> {
        let Some((identity, covered)) = history.unmarked_answer else { return Ok(None) };
        let mut newest = None;
        for (id, node) in self.sessions.store.look_up(&[self.scope.answer(identity)], None).await?.concat() {
            let Some(session) = self.open(id).await? else { continue };
            if self.is_named_otherwise(&session, history).await? {
                continue;
            }
            let goes_on_there = session.tree(|tree| {
                let since = tree.upwards(tree.head).take_while(|above| above.id != node);
                let Some(first) = since.filter(|above| !above.unseen).last() else { return true };
                first.parent == node && history.messages.get(covered).is_some_and(|next| next.matches(first))
            });
            let found = SessionMatch { session, anchor: Anchor { node, covered } };
            if goes_on_there {
                return Ok(Some(found));
            }
            newest.get_or_insert(found);
        }
        // A history with replies that no Session knows comes from elsewhere.
        Ok(newest.filter(|_| history.replies().next().is_none()))
    }

    /// Moves the anchor on to the newest reply that the player has only edited.
    async fn past_rewritten_replies(&self, history: &SentHistory, found: SessionMatch) -> Result<SessionMatch> {
        let SessionMatch { session, anchor } = found;
        // A mark says where a command was given, and nothing of whether the replies before it are still the same.
        let is_only_marked = history.mark.is_some_and(|(mark, covered)| {
            mark.kind != MarkKind::Resumed
                && anchor == Anchor { node: mark.node, covered }
                && !session.tree(|tree| ends_with(tree, history, anchor))
        });
        let is_in_doubt = is_only_marked && history.replies().any(|index| index < anchor.covered);
        let known = if is_in_doubt { Anchor::default() } else { anchor };
        for index in history.replies().take_while(|index| *index >= known.covered).take(REWRITTEN_REPLIES) {
            let rewritten =
                self.engine.compute(|| session.tree(|tree| RewrittenReply::new(tree, history, known, index))).await;
            session.load_texts(&rewritten.wanted_texts()).await?;
            if let Some(anchor) = self.engine.compute(|| session.tree(|tree| rewritten.choose(tree))).await {
                return Ok(SessionMatch { session, anchor });
            }
        }
        Ok(SessionMatch { session, anchor })
    }
}

/// Returns whether the last message up to the anchor is its node's.
fn ends_with(tree: &Tree, history: &SentHistory, anchor: Anchor) -> bool {
    let last = history.messages[..anchor.covered].last();
    last.zip(tree.outline(anchor.node)).is_some_and(|(last, node)| last.matches(node))
}

/// Returns whether a Session plays a character that its client named otherwise.
pub async fn has_other_name(session: &OpenSession, names: &ClientNames) -> Result<bool> {
    if names.character.is_empty() {
        return Ok(false);
    }
    let cast = session.casts().load(&session.settings().casts.current).await?;
    Ok(cast.content().client_character.as_ref().is_some_and(|known| known.is_other_character(names)))
}
