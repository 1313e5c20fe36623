//! What a card's script asks a model for, by `generate` and `generateRaw`. Nothing of it is stored.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::stage_options;
use crate::chat::{Message, Node, Options};
use crate::content::{Book, Cast, Entry, Note, Position, Role};
use crate::live::{Branch, ClientView, OpenSession, TurnSource};
use crate::play::Dispatcher;
use crate::play::draft::draft;
use crate::play::side::relay_plain;
use crate::text::Template;
use crate::turn::{ReplyOptions, ReplySink, Result};

/// The story's own prompt with a script's changes, or else `messages` and nothing more.
#[derive(Deserialize, ToSchema)]
pub struct ScriptPrompt {
    /// A line of the player's, to add at the end.
    input: Option<String>,
    /// How many of the story's messages to keep.
    history: Option<usize>,
    #[serde(default)]
    overrides: Overrides,
    messages: Option<Vec<ScriptMessage>>,
}

#[derive(Deserialize, ToSchema)]
struct ScriptMessage {
    role: Role,
    content: String,
    #[serde(default)]
    has_macros: bool,
}

/// Texts that stand in for parts of the prompt, under Tavern Helper's names. An empty one leaves its part out.
#[derive(Default, Deserialize, ToSchema)]
#[schema(as = PromptOverrides)]
struct Overrides {
    char_description: Option<String>,
    char_personality: Option<String>,
    scenario: Option<String>,
    persona_description: Option<String>,
    dialogue_examples: Option<String>,
    world_info_before: Option<String>,
    world_info_after: Option<String>,
    #[serde(default)]
    chat_history: HistoryOverrides,
}

#[derive(Default, Deserialize, ToSchema)]
struct HistoryOverrides {
    with_depth_entries: Option<bool>,
    author_note: Option<String>,
    prompts: Option<Vec<ScriptMessage>>,
}

impl Dispatcher {
    /// Has the Session's model answer a script's prompt.
    pub async fn generate(&self, session: &OpenSession, prompt: ScriptPrompt, client: &ReplySink) -> Result<()> {
        self.note_stage(session, client).await?;
        let route = self.stage_route(session).await?;
        let mut branch = Branch::at_head(session).await?;
        if let Some(messages) = &prompt.messages {
            let messages = self.engine.compute(|| expand(messages, &branch)).await;
            return relay_plain(&messages, None, &Options::streamed(), route, &self.engine, client).await.map(drop);
        }

        let HistoryOverrides { author_note, prompts, .. } = &prompt.overrides.chat_history;
        if let Some(prompts) = prompts {
            let messages = self.engine.compute(|| expand(prompts, &branch)).await;
            replace_history(&mut branch, messages);
        }
        let cut = prompt.history.map_or(0, |kept| branch.history().len().saturating_sub(kept));
        if let Some(input) = prompt.input.filter(|input| !input.is_empty()) {
            self.add_unseen(&mut branch, Message::new(Role::User, input)).await?;
        }
        if let Some(text) = author_note {
            let note = branch.cast.content().settings.note_with(branch.settings.note.as_ref());
            Arc::make_mut(&mut branch.settings).note = Some(Note { text: text.clone(), ..note.unwrap_or_default() });
        }
        if prompt.overrides.changes_cast() {
            branch.cast =
                self.engine.compute(|| branch.cast.variant(|cast| prompt.overrides.apply_to(cast))).await.into();
        }
        let options = ReplyOptions { cut, ..stage_options(&branch) };
        draft(&branch, &options, &route, &self.engine, &self.chores, client).await.map(drop)
    }
}

/// Returns the messages that have any text, once their macros are expanded.
fn expand(messages: &[ScriptMessage], branch: &Branch) -> Vec<Message> {
    branch.with_expander(&branch.state, |expander| {
        let expanded = messages.iter().map(|ScriptMessage { role, content, has_macros }| {
            let expansion = if *has_macros { expander.expand(&Template::parse(content)).ok() } else { None };
            Message::new(*role, expansion.map_or_else(|| content.clone(), |expansion| expansion.text().to_string()))
        });
        expanded.filter(|message| !message.text.is_empty()).collect()
    })
}

fn replace_history(branch: &mut Branch, messages: Vec<Message>) {
    branch.path.clear();
    // What was cut from the story says nothing of these.
    Arc::make_mut(&mut branch.state.layout).take_cut_from(&Default::default());
    for message in messages {
        let view = ClientView::without_message(TurnSource::Client);
        branch.push(Node { message, ..Node::default() }, view, branch.state.clone());
    }
}

impl Overrides {
    fn changes_cast(&self) -> bool {
        let texts = [
            &self.char_description,
            &self.char_personality,
            &self.scenario,
            &self.persona_description,
            &self.dialogue_examples,
            &self.world_info_before,
            &self.world_info_after,
        ];
        texts.iter().any(|text| text.is_some()) || self.chat_history.with_depth_entries == Some(false)
    }

    fn apply_to(&self, cast: &mut Cast) {
        let fields = [
            (&self.char_description, &mut cast.card.description),
            (&self.char_personality, &mut cast.card.personality),
            (&self.scenario, &mut cast.card.scenario),
            (&self.dialogue_examples, &mut cast.card.examples),
            (&self.persona_description, &mut cast.settings.persona.description),
        ];
        for (text, field) in fields {
            if let Some(text) = text {
                field.clone_from(text);
            }
        }
        if self.chat_history.with_depth_entries == Some(false) {
            disable_lore(cast, |position| matches!(position, Position::Depth { .. }));
        }
        let slots =
            [(&self.world_info_before, Position::BeforeCharacter), (&self.world_info_after, Position::AfterCharacter)];
        for (text, position) in slots {
            let Some(content) = text.clone() else { continue };
            disable_lore(cast, |own| *own == position);
            let name = format!("override {}", cast.books.len());
            let entry = Entry { content, position, constant: true, ignore_budget: true, ..Entry::default() };
            cast.books.push(Book { name, entries: vec![entry], ..Book::default() });
        }
    }
}

fn disable_lore(cast: &mut Cast, is_replaced: impl Fn(&Position) -> bool) {
    for entry in cast.books.iter_mut().flat_map(|book| &mut book.entries) {
        if is_replaced(&entry.position) {
            entry.enabled = false;
        }
    }
}
