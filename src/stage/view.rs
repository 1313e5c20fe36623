//! The story as the stage page reads it.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::game::StagedGame;
use super::grants::script_permissions;
use super::links::{LinkPath, StageHead};
use super::message::state_after;
use super::pictures::{MEMBER, PORTRAIT, has_portrait};
use crate::cast::{Casts, Grants, LoadedCast};
use crate::chat::{ContentHash, NodeId, NodeOrigin, PieceId, Scope, Variables};
use crate::content::{Asset, Button, Object, Role};
use crate::http::frames::{FramePolicy, StorySetting};
use crate::http::{ApiResult, Part};
use crate::live::Branch;
use crate::session::{PathNode, last_round};
use crate::state::{CardMessage, NamedBook, OwnedRule, OwnedScript, describe_books, describe_rules, describe_scripts};
use crate::words::{Language, phrase};

/// Scripts read variables synchronously, so the last few messages' come with the story.
const MESSAGES_WITH_VARIABLES: usize = 8;

/// The branch that the player is on.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StageView {
    title: String,
    setting: StorySetting,
    /// Changes whenever the content does.
    #[schema(value_type = String)]
    cast: ContentHash,
    has_portrait: bool,
    /// Empty unless it is a group.
    members: Vec<StagedMember>,
    /// Each is among the `images`, under its index.
    assets: Vec<Asset>,
    /// What frontends may load.
    policy: FramePolicy,
    variables: Variables,
    game: StagedGame,
    messages: Vec<StagedMessage>,
    /// The replies at the story's end that answer one request: in a group, one for each speaker.
    round: Vec<NodeId>,
    /// Those that are enabled.
    scripts: Vec<StagedScript>,
}

/// A message as text, with what the stage knows of it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct StagedMessage {
    #[serde(flatten)]
    message: CardMessage,
    node: NodeId,
    /// Who says it.
    name: String,
    /// Which of the `images` shows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    portrait: Option<&'static str>,
    is_unfinished: bool,
    /// Whether the player has rewritten it on the stage.
    is_edited: bool,
    /// Whether the model does not read it.
    is_hidden: bool,
    /// Whether it was the player who hid it.
    can_unhide: bool,
    /// For the last few messages: the message variables after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    variables: Option<Object>,
    /// For the last reply: its swipes, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    versions: Option<Vec<NodeId>>,
    /// Which of the `versions` it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    version: Option<usize>,
}

/// A member of a group.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct StagedMember {
    name: String,
    is_muted: bool,
    /// Which of the `images` shows them.
    #[schema(required)]
    portrait: Option<String>,
}

/// A script that the page is to run.
#[derive(Serialize, ToSchema)]
struct StagedScript {
    #[schema(value_type = String)]
    key: PieceId,
    name: String,
    buttons: Vec<Button>,
    policy: FramePolicy,
    /// Changes whenever its code does.
    #[schema(value_type = String)]
    version: ContentHash,
}

/// The books, rules and scripts, as the card API reads them.
#[derive(Serialize, ToSchema)]
struct StoryContent<'c> {
    books: Vec<NamedBook<'c>>,
    rules: Vec<OwnedRule<'c>>,
    scripts: Vec<OwnedScript<'c>>,
}

/// Returns the branch that the player is on, as text. Each message's HTML is fetched when it comes into view.
#[utoipa::path(get, path = "/s/{token}/view", params(LinkPath), responses((status = OK, body = StageView)))]
pub async fn story(
    StageHead(branch): StageHead,
    Part(casts): Part<Casts>,
    Part(grants): Part<Grants>,
    language: Language,
) -> ApiResult<Json<StageView>> {
    let cast = &branch.cast;
    let story = branch.story();
    Ok(Json(StageView {
        title: cast.content().card.name.clone(),
        setting: StorySetting::of(cast),
        cast: cast.hash.clone(),
        has_portrait: has_portrait(cast),
        members: list_members(&casts, cast).await?,
        assets: cast.content().card.assets.clone(),
        policy: grants.frontend_permissions(cast.files()).await?.into(),
        variables: branch.state.variables.clone(),
        game: StagedGame::of(&branch, language).await?,
        messages: list_messages(&branch, &story, language).await?,
        round: last_round(&story).iter().map(|part| part.node.id).collect(),
        scripts: list_scripts(&grants, cast).await?,
    }))
}

/// Returns the books, rules and scripts.
#[utoipa::path(get, path = "/s/{token}/content", params(LinkPath), responses((status = OK, body = StoryContent)))]
pub async fn content(StageHead(branch): StageHead) -> ApiResult {
    let cast = branch.cast.content();
    let content =
        StoryContent { books: describe_books(cast), rules: describe_rules(cast), scripts: describe_scripts(cast) };
    Ok(Json(content).into_response())
}

async fn list_messages(branch: &Branch, story: &[PathNode], language: Language) -> ApiResult<Vec<StagedMessage>> {
    let mut messages = Vec::with_capacity(story.len());
    for (index, step) in story.iter().enumerate() {
        let depth = story.len() - 1 - index;
        let mut message = describe_staged(step, branch, language);
        if depth < MESSAGES_WITH_VARIABLES {
            message.variables = Some(state_after(branch, step, depth).await?.variables[Scope::Message].clone());
        }
        if depth == 0 && step.outline.role == Role::Assistant && !step.node.origin.is_greeting() {
            let versions = branch.swipes_of(step.outline.id);
            message.version = versions.iter().position(|version| *version == step.node.id);
            message.versions = Some(versions);
        }
        messages.push(message);
    }
    Ok(messages)
}

fn describe_staged(step: &PathNode, branch: &Branch, language: Language) -> StagedMessage {
    let cast = &branch.cast;
    let names = &cast.game().vocabulary;
    let name = match step.outline.role {
        Role::User => branch.author_of(&step.node).unwrap_or(&names.user).to_string(),
        Role::Assistant => step.node.speaker.as_ref().unwrap_or(&names.character).to_string(),
        Role::System => language.say(&phrase!("stage-narrator")),
        Role::Tool => language.say(&phrase!("stage-tool")),
    };
    StagedMessage {
        message: cast.game().describe_message(&step.node),
        node: step.node.id,
        name,
        portrait: (step.outline.role == Role::Assistant && has_portrait(cast)).then_some(PORTRAIT),
        is_unfinished: step.node.origin == NodeOrigin::Unfinished,
        is_edited: branch.settings.edits.contains_key(&step.node.id),
        is_hidden: step.node.hidden,
        can_unhide: branch.settings.hidden.contains(&step.node.id),
        variables: None,
        versions: None,
        version: None,
    }
}

async fn list_members(casts: &Casts, cast: &LoadedCast) -> ApiResult<Vec<StagedMember>> {
    let mut members = Vec::new();
    for (place, member) in cast.content().roster.members.iter().enumerate() {
        let own = casts.load_for(&cast.hash, Some(&member.name)).await?;
        let portrait = has_portrait(&own).then(|| format!("{MEMBER}{place}"));
        members.push(StagedMember { name: member.name.to_string(), is_muted: member.is_muted, portrait });
    }
    Ok(members)
}

async fn list_scripts(grants: &Grants, cast: &LoadedCast) -> ApiResult<Vec<StagedScript>> {
    let mut scripts = Vec::new();
    for (owner, script) in cast.content().scripts().filter(|(_, script)| script.enabled) {
        scripts.push(StagedScript {
            key: PieceId::script(owner, script),
            name: script.name.clone(),
            buttons: script.buttons.clone(),
            policy: script_permissions(grants, cast, owner, script).await?.into(),
            version: ContentHash::of(script.content.as_bytes()),
        });
    }
    Ok(scripts)
}
