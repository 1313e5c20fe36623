//! A cast compiled for everything but the prompt.

use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::scripts::HeadlessScripts;
use super::{CardMessage, Tracking, describe_books, describe_rules};
use crate::chat::{Node, NodeOrigin, PieceId};
use crate::content::Cast;
use crate::text::{Rules, Template, Vocabulary};

/// A cast, with its macros, rules, initial data and scripts ready for use.
pub struct Game {
    pub cast: Cast,
    pub vocabulary: Arc<Vocabulary>,
    pub rules: Arc<Rules>,
    pub tracking: Tracking,
    /// Each book's `[initvar]` entries, the books in the order in which they claim keys.
    pub(super) initial_data: Vec<InitialData>,
    pub(super) scripts: Arc<HeadlessScripts>,
    content_hash: OnceLock<blake3::Hash>,
}

/// The `[initvar]` entries of one book.
pub(super) struct InitialData {
    pub is_primary: bool,
    /// The member of a group whose book it is.
    pub member: Option<String>,
    pub entries: Vec<(PieceId, Template)>,
}

impl Game {
    /// Compiles the cast.
    pub fn new(cast: Cast) -> Self {
        Self {
            vocabulary: Vocabulary::new(&cast).into(),
            rules: Rules::new(&cast).into(),
            tracking: Tracking::of(&cast),
            initial_data: initial_data(&cast),
            scripts: HeadlessScripts::new(&cast).into(),
            content_hash: OnceLock::new(),
            cast,
        }
    }

    /// Returns the game of a cast that differs from this one's only in its entries. It shares all that was compiled.
    pub fn with_edited_entries(&self, cast: Cast) -> Self {
        Self {
            vocabulary: Arc::clone(&self.vocabulary),
            rules: Arc::clone(&self.rules),
            tracking: self.tracking.clone(),
            initial_data: initial_data(&cast),
            scripts: Arc::clone(&self.scripts),
            content_hash: OnceLock::new(),
            cast,
        }
    }

    /// Returns whether settling a message starts scripts, and so waits for a worker.
    pub fn has_scripts(&self) -> bool {
        !self.scripts.list.is_empty()
    }

    /// Returns what to call a script when talking to a player. Returns `None` if the piece is not a script.
    pub fn script_name(&self, id: &PieceId) -> Option<&str> {
        let (_, script) = self.cast.scripts().find(|(owner, script)| PieceId::script(*owner, script) == *id)?;
        Some(&script.name)
    }

    /// Returns a message's role and text, as the card API reads them. A greeting has every greeting too, as its swipes.
    pub fn describe_message(&self, node: &Node) -> CardMessage {
        let mut described =
            CardMessage { role: node.message.role, text: node.message.text.to_string(), swipes: None, swipe: None };
        if let NodeOrigin::Greeting(index) = node.origin {
            let names = &self.vocabulary;
            let roster = &self.cast.roster;
            let member = node.speaker.as_ref().and_then(|name| roster.members.get(roster.position(name)?));
            let greetings = member.map_or(&self.cast.card.greetings, |member| &member.greetings).iter();
            let character = node.speaker.as_ref().unwrap_or(&names.character);
            described.swipes = Some(greetings.map(|text| Template::fill_names(text, character, &names.user)).collect());
            described.swipe = Some(index);
        }
        described
    }

    /// Returns a hash of the books and rules as scripts see them.
    pub(super) fn content_hash(&self) -> &blake3::Hash {
        self.content_hash.get_or_init(|| {
            blake3::hash(json!([describe_books(&self.cast), describe_rules(&self.cast)]).to_string().as_bytes())
        })
    }
}

fn initial_data(cast: &Cast) -> Vec<InitialData> {
    let mut books = Vec::new();
    for (index, book) in cast.books.iter().enumerate() {
        let mut entries: Vec<_> = book.entries.iter().filter(|entry| entry.is_initvar()).collect();
        entries.sort_by_key(|entry| entry.uid);
        if !entries.is_empty() {
            let entries =
                entries.iter().map(|entry| (PieceId::lore(index, entry.uid), Template::parse(&entry.content)));
            let member = cast.roster.owner_of(index).map(|owner| cast.roster.members[owner].name.clone());
            let is_primary = index == 0 && cast.has_primary_book;
            books.push(InitialData { is_primary, member, entries: entries.collect() });
        }
    }
    books.sort_by_key(|book| book.is_primary || book.member.is_some());
    books
}
