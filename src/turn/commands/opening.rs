//! `/rp start` and `/rp resume`, which take the client to another story.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Answer, Issuer, Said, refuse};
use crate::cast::LoadedCast;
use crate::chat::{NodeId, SessionId};
use crate::content::{ChatSetup, Content, Kind, Transcript};
use crate::library::LibraryError;
use crate::session::additions::{self, MarkKind};
use crate::session::{PathNode, SessionRecord};
use crate::text::fenced;
use crate::turn::footer::Footer;
use crate::turn::locate::{Asked, Placed};
use crate::turn::sessions::{Founder, Venue};
use crate::turn::transfer::{keep_chapters, waiting_chapters};
use crate::turn::{Branch, Result, TurnError, Turns, notices};

const UNKNOWN_ID: &str = "No imported chat, and no chat of yours with this model, has that id. `/rp chats` lists them.";

/// What `/rp resume` goes on with.
enum Resumable {
    /// With no node, its head.
    Session(SessionId, Option<NodeId>),
    Chat {
        title: String,
        transcript: Box<Transcript>,
    },
}

impl Turns {
    /// Begins the story with a greeting. A story that has begun already stays as it is, in a Session of its own.
    pub(super) async fn start(&self, placed: &mut Placed, argument: &str, issuer: &Issuer<'_>) -> Result<Said> {
        let mut fresh = None;
        if issuer.venue == Venue::Client && placed.branch.tip() != NodeId::ROOT {
            let cast = self.cast_to_begin_with(issuer, &placed.branch, &ChatSetup::default()).await?;
            fresh = Some(self.begin(issuer, cast).await?);
        }
        let count = fresh.as_ref().unwrap_or(placed).branch.cast.content().greeting_count();
        let number = if argument.is_empty() { Some(1) } else { argument.parse::<usize>().ok() };
        let index = number.and_then(|number| number.checked_sub(1)).filter(|index| *index < count);
        // These answers are notices, which a client without marks cannot mistake for a greeting.
        if index.is_none() && count > 0 {
            return Err(refuse(additions::notice(&format!("this card's greetings are numbered 1 to {count}")).trim()));
        }
        if let Some(fresh) = fresh {
            *placed = fresh;
        }
        let branch = &mut placed.branch;
        let Some(index) = index else {
            let notice = additions::notice("this card has no greeting; write the first message");
            return Ok(Said::marked(notice.trim(), MarkKind::Resumed));
        };
        if issuer.venue == Venue::Stage {
            self.choose_greeting(branch, index).await?;
            return Ok(Said::change(""));
        }
        let shown = branch.open_with(index, Venue::Client, &self.engine).await?;
        let shown = shown.ok_or(TurnError::NotFound("greeting"))?;
        placed.asked.notices = branch.clashes();
        placed.asked.notices.extend(notices::of_halts(branch, &BTreeSet::new()));
        let footer = self.engine.compute(|| self.footer(branch, branch.path.last(), issuer)).await;
        Ok(Said::marked(shown, MarkKind::Greeting).with_footer(footer))
    }

    /// Goes to the end of an imported chat or of another Session, and answers with its last message.
    pub(super) async fn resume(&self, placed: Placed, argument: &str, issuer: &Issuer<'_>) -> Result<Answer> {
        let resumable = match self.resumable(argument, issuer).await {
            Ok(resumable) => resumable,
            Err(error) => return Answer::conclude(placed, Said::of_refusal(error)?, issuer.venue).await,
        };
        // Two requests that each held one Session and waited for the other's would wait for ever.
        drop(placed.lock);
        let mut chapters = Vec::new();
        let (resumed, title) = match resumable {
            Resumable::Session(id, node) => {
                let scope = issuer.founder.scope;
                if self.sessions.open(id).await?.record().scope != scope {
                    self.sessions.hand_over(id, |record| record.scope = scope).await?;
                }
                let lock = self.sessions.lock(id).await?;
                let branch = Branch::at(&lock.session, node.unwrap_or(lock.session.head())).await?;
                (Placed { branch, lock, asked: Asked::default() }, None)
            }
            Resumable::Chat { title, transcript } => {
                let cast = self.cast_to_begin_with(issuer, &placed.branch, &transcript.setup).await?;
                let mut imported = self.begin(issuer, cast).await?;
                imported.branch.import(&transcript, &self.engine).await?;
                chapters = waiting_chapters(&transcript, &imported.branch);
                (imported, Some(title))
            }
        };
        let session = resumed.branch.session.clone();
        let recap = self.engine.compute(|| self.recap(&resumed.branch, issuer)).await;
        let answer = Answer::conclude(resumed, recap, issuer.venue).await?;
        if let Some(title) = title {
            self.sessions.store.put_title(session.id, Some(&title)).await?;
        }
        keep_chapters(&session, &chapters, &self.sessions.store).await?;
        Ok(answer)
    }

    /// Reads `SESSION`, `SESSION/NODE` or an imported chat's id.
    async fn resumable(&self, argument: &str, issuer: &Issuer<'_>) -> Result<Resumable> {
        issuer.check_not_on_stage()?;
        let argument = argument.trim_matches('`');
        let (id, node) = argument.split_once('/').map_or((argument, None), |(id, node)| (id, Some(node)));
        if let Ok(id) = id.parse()
            && let Some(session) = self.sessions.find(id).await?
            && is_theirs(session.record(), &issuer.founder)?
        {
            let node = node.map(|node| node.parse().map(NodeId)).transpose().map_err(|_| refuse(UNKNOWN_ID))?;
            if node.is_some_and(|node| session.tree(|tree| tree.outline(node).is_none())) {
                return Err(refuse(UNKNOWN_ID));
            }
            return Ok(Resumable::Session(id, node));
        }
        let item = match issuer.library.item(argument).await {
            Ok(item) if item.summary.kind == Kind::Chat => item,
            Ok(_) | Err(LibraryError::NotFound { .. }) => return Err(refuse(UNKNOWN_ID)),
            Err(error) => return Err(error.into()),
        };
        if let Some(key) = issuer.listed_key
            && !issuer.library.claim_chat(&item.id, key).await?
        {
            return Err(refuse(UNKNOWN_ID));
        }
        let Content::Chat(transcript) = issuer.library.content(&item).await? else { return Err(refuse(UNKNOWN_ID)) };
        Ok(Resumable::Chat { title: item.summary.name, transcript })
    }

    /// The profile as it is now or, if it has been deleted, the cast of the story that the player is leaving.
    async fn cast_to_begin_with(
        &self,
        issuer: &Issuer<'_>,
        left: &Branch,
        setup: &ChatSetup,
    ) -> Result<Arc<LoadedCast>> {
        match issuer.profile {
            Some(profile) => Ok(self.sessions.casts.pin_for_chat(issuer.library, profile, setup).await?),
            None => Ok(Arc::clone(&left.cast)),
        }
    }

    async fn begin(&self, issuer: &Issuer<'_>, cast: Arc<LoadedCast>) -> Result<Placed> {
        let lock = self.sessions.begin(issuer.founder.clone()).lock_new().await;
        let branch = Branch::begin(lock.session.clone(), cast, &self.engine).await?;
        Ok(Placed { branch, lock, asked: Asked::default() })
    }

    fn recap(&self, branch: &Branch, issuer: &Issuer<'_>) -> Said {
        let mut story = branch.story();
        story.retain(|step| !step.node.hidden);
        let last =
            story.last().map(|last| branch.client_copy(&last.node.message.text, &branch.state)).unwrap_or_default();
        let text = format!("{} {} messages.*\n\n{}", additions::RESUMED, story.len(), last.trim());
        Said::marked(text, MarkKind::Resumed).with_footer(self.footer(branch, story.last(), issuer))
    }

    /// What goes below the message that an answer shows, if it shows one.
    fn footer(&self, branch: &Branch, shown: Option<&PathNode>, issuer: &Issuer<'_>) -> Footer {
        let Some(shown) = shown else { return Footer::default() };
        Footer::of_message(branch, shown, &branch.state, issuer.client, &self.links)
    }
}

/// Whether the Session is of the issuer's scope or, from whichever client, the same player's.
fn is_theirs(record: &SessionRecord, issuer: &Founder) -> Result<bool> {
    let is_same_player = issuer.player.is_some() && record.player == issuer.player;
    if is_same_player && record.profile != issuer.profile {
        let model = fenced("text", &record.profile);
        return Err(refuse(format!("That chat goes on under another model. Pick this one, and ask again:\n\n{model}")));
    }
    Ok(is_same_player || record.scope == issuer.scope)
}
