//! What a page needs to run a card's frames, on the stage, in an embed or in the console's trial.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::cast::{LoadedCast, Permissions, ResourceClass};
use crate::chat::{Scope, State, Variables};
use crate::reply::{GamePanel, Section, panels};
use crate::sandbox::{Import, built_in_module, find_imports};
use crate::state::CardMessage;
use crate::text::{Expander, Scene};

/// One message's panels, and all that their frames may know.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EmbeddedMessage {
    title: String,
    setting: StorySetting,
    policy: FramePolicy,
    sections: Vec<Section>,
    /// The proxy's own panel, if the story is tracked.
    #[schema(required)]
    panel: Option<GamePanel>,
    /// The lines that are suggested after it.
    choices: Vec<Arc<str>>,
    /// The built-in modules that its frontends import, by URL.
    modules: BTreeMap<String, FrameModule>,
    variables: Variables,
    message: CardMessage,
    /// Its place in the story, from 0.
    message_id: usize,
}

/// The names that the card API needs.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StorySetting {
    character: Arc<str>,
    user: Arc<str>,
    #[schema(required)]
    primary_book: Option<String>,
}

/// Code that a frame may import.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FrameModule {
    pub source: String,
    pub is_classic: bool,
}

/// The grants that the page makes a frame's Content Security Policy from.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FramePolicy {
    /// Any HTTPS origin, and `eval`.
    is_compatibility_mode: bool,
    origins: ApprovedOrigins,
}

/// The origins that are approved for each class of file.
#[derive(Serialize, ToSchema)]
struct ApprovedOrigins {
    script: Vec<String>,
    style: Vec<String>,
    font: Vec<String>,
    image: Vec<String>,
    media: Vec<String>,
    frame: Vec<String>,
    connect: Vec<String>,
}

impl From<Permissions> for FramePolicy {
    fn from(permissions: Permissions) -> Self {
        let approved = |class| permissions.origins(class).map(String::from).collect();
        let origins = ApprovedOrigins {
            script: approved(ResourceClass::Script),
            style: approved(ResourceClass::Style),
            font: approved(ResourceClass::Font),
            image: approved(ResourceClass::Image),
            media: approved(ResourceClass::Media),
            frame: approved(ResourceClass::Frame),
            connect: approved(ResourceClass::Connect),
        };
        Self { is_compatibility_mode: permissions.is_compatibility_mode, origins }
    }
}

impl EmbeddedMessage {
    /// Draws the last message of a scene, which led to `state`. Returns `None` if the scene has none.
    pub fn of_last(
        cast: &LoadedCast,
        scene: Scene,
        state: &State,
        panel: Option<GamePanel>,
        permissions: Permissions,
    ) -> Option<Self> {
        let game = cast.game();
        let node = scene.history.last()?;
        let sections =
            panels(node, cast.held_tags(state), &game.rules, &mut Expander::new(&game.vocabulary, scene, state));
        let mut variables = state.variables.clone();
        // What scripts keep for themselves is no frontend's to read.
        variables.edit(Scope::Script).clear();
        Some(Self {
            title: cast.content().card.name.clone(),
            setting: StorySetting::of(cast),
            policy: permissions.into(),
            modules: modules_of(&sections),
            sections,
            panel,
            choices: state.game.tracker.choices.clone(),
            variables,
            message: game.describe_message(node),
            message_id: scene.history.len() - 1,
        })
    }

    /// Returns whether there is anything to show.
    pub fn has_panel(&self) -> bool {
        !self.sections.is_empty()
    }
}

impl StorySetting {
    /// Returns the names in a cast.
    pub fn of(cast: &LoadedCast) -> Self {
        let names = &cast.game().vocabulary;
        let primary_book = cast.content().primary_book().map(|book| book.name.clone());
        Self { character: Arc::clone(&names.character), user: Arc::clone(&names.user), primary_book }
    }
}

/// Returns the built-in modules that the frontends among these sections import, by URL.
pub fn modules_of(sections: &[Section]) -> BTreeMap<String, FrameModule> {
    let documents = sections.iter().filter_map(|section| match section {
        Section::Frontend(html) => Some(html),
        Section::Prose(_) | Section::Styled(_) => None,
    });
    documents.flat_map(|html| built_in_modules(html)).collect()
}

/// Returns the modules among those that `source` imports which the binary answers itself, by URL.
pub fn built_in_modules(source: &str) -> impl Iterator<Item = (String, FrameModule)> {
    literal_imports(source).filter_map(|url| {
        let module = FrameModule { source: built_in_module(&url)?.into(), is_classic: false };
        Some((url, module))
    })
}

/// Returns the addresses that `source` imports and spells out.
pub fn literal_imports(source: &str) -> impl Iterator<Item = String> + use<> {
    find_imports(source).into_iter().filter_map(Import::literal)
}
