//! What the stage page reads.

use axum::Json;
use axum::extract::Path;
use serde_json::{Value, json};

use super::StageHead;
use super::grants::{describe_permissions, frontend_permissions, script_permissions};
use super::scripts::built_in_modules;
use crate::cast::{Casts, Grants, LoadedCast};
use crate::chat::{self, ContentHash, NodeId, NodeOrigin, PieceId, Scope};
use crate::content::{Kind, Role};
use crate::http::{ApiError, ApiResult, Part, image};
use crate::library::Pictures;
use crate::live::{Branch, Engine};
use crate::reply::{Section, display_text, prose_html, render};
use crate::session::PathNode;
use crate::state::{describe_books, describe_rules, describe_scripts};

/// Scripts read variables synchronously, so the last few messages' come with the story.
const MESSAGES_WITH_VARIABLES: usize = 8;
/// The name of the card's own picture among the `images`.
const PORTRAIT: &str = "portrait";
/// With its place after it, the name of a member's picture.
const MEMBER: &str = "member-";

/// Returns the branch that the player is on, as text. Each message's HTML is fetched when it comes into view.
pub async fn story(
    StageHead(branch): StageHead,
    Part(casts): Part<Casts>,
    Part(grants): Part<Grants>,
) -> ApiResult<Json<Value>> {
    let cast = &branch.cast;
    Ok(Json(json!({
        "title": cast.content().card.name,
        "setting": describe_setting(cast),
        "cast": cast.hash,
        "hasPortrait": has_portrait(cast),
        "members": list_members(&casts, cast).await?,
        "assets": cast.content().card.assets,
        "policy": describe_permissions(&frontend_permissions(&grants, cast).await?),
        "variables": branch.state.variables,
        "messages": list_messages(&branch).await?,
        "scripts": list_scripts(&grants, cast).await?,
    })))
}

async fn list_messages(branch: &Branch) -> ApiResult<Vec<Value>> {
    let story = branch.story();
    let mut messages = Vec::with_capacity(story.len());
    for (index, step) in story.iter().enumerate() {
        let depth = story.len() - 1 - index;
        let mut message = describe_staged(step, &branch.cast);
        message["isHidden"] = json!(step.node.hidden);
        message["canUnhide"] = json!(branch.settings.hidden.contains(&step.node.id));
        if depth < MESSAGES_WITH_VARIABLES {
            message["variables"] = json!(state_after(branch, step, depth).await?.variables[Scope::Message]);
        }
        if depth == 0 && step.outline.role == Role::Assistant && !matches!(step.node.origin, NodeOrigin::Greeting(_)) {
            let versions = branch.swipes_of(step.outline.id);
            message["version"] = json!(versions.iter().position(|version| *version == step.node.id));
            message["versions"] = json!(versions);
        }
        messages.push(message);
    }
    Ok(messages)
}

fn describe_staged(step: &PathNode, cast: &LoadedCast) -> Value {
    let names = &cast.game().vocabulary;
    let mut message = cast.game().describe_message(&step.node);
    message["node"] = json!(step.node.id);
    message["isUnfinished"] = json!(step.node.origin == NodeOrigin::Unfinished);
    message["name"] = match step.outline.role {
        Role::User => json!(names.user),
        Role::Assistant => json!(step.node.speaker.as_ref().unwrap_or(&names.character)),
        Role::System => json!("Narrator"),
        Role::Tool => json!("Tool"),
    };
    if step.outline.role == Role::Assistant && has_portrait(cast) {
        message["portrait"] = json!(PORTRAIT);
    }
    message
}

async fn list_members(casts: &Casts, cast: &LoadedCast) -> ApiResult<Vec<Value>> {
    let mut members = Vec::new();
    for (place, member) in cast.content().roster.members.iter().enumerate() {
        let own = casts.load_for(&cast.hash, Some(&member.name)).await?;
        let portrait = has_portrait(&own).then(|| format!("{MEMBER}{place}"));
        members.push(json!({ "name": member.name, "isMuted": member.is_muted, "portrait": portrait }));
    }
    Ok(members)
}

async fn list_scripts(grants: &Grants, cast: &LoadedCast) -> ApiResult<Vec<Value>> {
    let mut scripts = Vec::new();
    for (owner, script) in cast.content().scripts().filter(|(_, script)| script.enabled) {
        scripts.push(json!({
            "key": PieceId::script(owner, script),
            "name": script.name,
            "buttons": script.buttons,
            "policy": describe_permissions(&script_permissions(grants, cast, owner, script).await?),
            "version": ContentHash::of(script.content.as_bytes()),
        }));
    }
    Ok(scripts)
}

/// Returns the books, rules and scripts, as the card API reads them.
pub async fn content(StageHead(branch): StageHead) -> ApiResult<Json<Value>> {
    let cast = branch.cast.content();
    Ok(Json(json!({ "books": describe_books(cast), "rules": describe_rules(cast), "scripts": describe_scripts(cast) })))
}

/// Returns one message as sections of HTML, with its variables.
pub async fn message(
    StageHead(mut branch): StageHead,
    Part(engine): Part<Engine>,
    Path((_, node)): Path<(String, String)>,
) -> ApiResult<Json<Value>> {
    let (depth, step) = find_message(&branch, NodeId(node.parse().map_err(|_| no_such_message())?))?;
    branch.hand_to(step.node.speaker.as_deref()).await?;
    let state = state_after(&branch, &step, depth).await?;
    let draw = || {
        if step.node.hidden && !branch.settings.hidden.contains(&step.node.id) {
            // A preview is shown whole, with no rule applied.
            return vec![Section::Prose(prose_html(&step.node.message.text))];
        }
        let tags = branch.cast.held_tags(&state);
        let rules = &branch.cast.game().rules;
        render(&branch.with_expander(&state, |expander| display_text(&step.node, depth, tags, rules, expander)))
    };
    let sections = engine.compute(draw).await;
    let variables = &state.variables[Scope::Message];
    Ok(Json(json!({ "sections": sections, "modules": modules_of(&sections), "variables": variables })))
}

/// Returns one of the card's pictures. `which` is `portrait`, `member-PLACE`, or an asset's index.
pub async fn picture(
    StageHead(branch): StageHead,
    Part(pictures): Part<Pictures>,
    Part(casts): Part<Casts>,
    Path((_, which)): Path<(String, String)>,
) -> ApiResult {
    let cast = branch.cast;
    if which == PORTRAIT {
        return portrait_of(&pictures, &cast).await;
    }
    let place = which.strip_prefix(MEMBER).and_then(|place| place.parse::<usize>().ok());
    if let Some(member) = place.and_then(|place| cast.content().roster.members.get(place)) {
        return portrait_of(&pictures, &*casts.load_for(&cast.hash, Some(&member.name)).await?).await;
    }
    let asset = which.parse().ok().and_then(|index: usize| cast.content().card.assets.get(index));
    match (cast.file_of_kind(Kind::Card), asset) {
        (Some(file), Some(asset)) => image(pictures.image(file, asset).await?),
        _ => image(None),
    }
}

/// Returns the card's own picture, as a response.
pub async fn portrait_of(pictures: &Pictures, cast: &LoadedCast) -> ApiResult {
    match cast.card_file() {
        Some(file) => image(pictures.portrait(file, &cast.content().card).await?),
        None => image(None),
    }
}

fn has_portrait(cast: &LoadedCast) -> bool {
    cast.card_file().is_some_and(|file| file.has_portrait(&cast.content().card))
}

/// Returns the names that the card API needs.
pub fn describe_setting(cast: &LoadedCast) -> Value {
    let names = &cast.game().vocabulary;
    let primary_book = cast.content().primary_book().map(|book| &book.name);
    json!({ "character": names.character, "user": names.user, "primaryBook": primary_book })
}

/// Returns the built-in modules that the frontends among these sections import, by URL.
pub fn modules_of(sections: &[Section]) -> Value {
    let documents = sections.iter().filter_map(|section| match section {
        Section::Frontend(html) => Some(html),
        Section::Prose(_) | Section::Styled(_) => None,
    });
    documents.flat_map(|html| built_in_modules(html)).collect()
}

/// Returns the message that the view lists as `node`, and how many follow it.
fn find_message(branch: &Branch, node: NodeId) -> ApiResult<(usize, PathNode)> {
    branch.story().into_iter().rev().enumerate().find(|(_, step)| step.node.id == node).ok_or_else(no_such_message)
}

fn no_such_message() -> ApiError {
    ApiError::not_found("that message is no longer part of the story")
}

/// Returns the state after a message. The last has the head's, which may have been amended since.
async fn state_after(branch: &Branch, step: &PathNode, depth: usize) -> ApiResult<chat::State> {
    if depth == 0 {
        return Ok(branch.state.clone());
    }
    Ok(branch.session.latest_state(step.outline.id).await?)
}
