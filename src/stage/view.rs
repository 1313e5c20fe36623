//! What the stage page reads.

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::newest;
use super::scripts::{built_in_modules, permissions_of};
use crate::chat::{ContentHash, Scope};
use crate::content::Kind;
use crate::http::{ApiError, ApiResult, Shared, image};
use crate::library::{Class, Permissions};
use crate::reply::{Section, display_text, render};
use crate::state::{describe_books, describe_message, describe_rules, describe_scripts, script_id};

/// Scripts read variables synchronously, so the last few messages' come with the story.
const MESSAGES_WITH_VARIABLES: usize = 8;

/// The branch that the player is on, as text. Each message's HTML is fetched when it comes into view.
pub async fn story(State(app): Shared, Path(token): Path<String>) -> ApiResult<Json<Value>> {
    let branch = newest(&app, &token).await?;
    let (cast, history) = (&branch.cast, branch.history());
    let mut messages = Vec::new();
    for (index, node) in history.iter().enumerate() {
        let mut message = describe_message(node, cast.game());
        message["node"] = json!(node.id);
        if index + MESSAGES_WITH_VARIABLES >= history.len() {
            message["variables"] = json!(branch.state_of(node.id)?.variables[Scope::Message]);
        }
        messages.push(message);
    }
    let mut frontends = Permissions::default();
    for file in cast.files().iter().filter(|file| matches!(file.kind, Kind::Card | Kind::Preset | Kind::Regex)) {
        frontends.extend(app.sessions.library.permissions(file, "").await?);
    }
    let mut scripts = Vec::new();
    for (owner, script) in cast.content().scripts().filter(|(_, script)| script.enabled) {
        let policy = describe_permissions(&permissions_of(&app, cast, owner, script).await?);
        let version = ContentHash::of(script.content.as_bytes());
        scripts.push(json!({ "key": script_id(owner, script), "name": script.name, "buttons": script.buttons, "policy": policy, "version": version }));
    }
    let (names, content) = (&cast.game().vocabulary, cast.content());
    Ok(Json(json!({
        "title": content.card.name,
        "setting": { "character": names.character, "user": names.user, "primaryBook": content.primary_book().map(|book| &book.name) },
        "cast": cast.hash,
        "hasPortrait": cast.file_of_kind(Kind::Card).is_some_and(|file| file.has_portrait(&content.card)),
        "assets": content.card.assets,
        "policy": describe_permissions(&frontends),
        "variables": branch.state.variables,
        "messages": messages,
        "scripts": scripts,
    })))
}

fn describe_permissions(permissions: &Permissions) -> Value {
    let origins = Class::ALL.map(|class| (class.as_str(), permissions.origins(class).collect::<Value>()));
    json!({ "isCompatibilityMode": permissions.is_compatibility_mode, "origins": Value::from_iter(origins) })
}

pub async fn content(State(app): Shared, Path(token): Path<String>) -> ApiResult<Json<Value>> {
    let branch = newest(&app, &token).await?;
    let cast = branch.cast.content();
    Ok(Json(json!({ "books": describe_books(cast), "rules": describe_rules(cast), "scripts": describe_scripts(cast) })))
}

pub async fn message(State(app): Shared, Path((token, node)): Path<(String, String)>) -> ApiResult<Json<Value>> {
    let branch = newest(&app, &token).await?;
    let history = branch.history();
    let found = history.iter().rev().enumerate().find(|(_, own)| node.parse() == Ok(own.id.0));
    let (depth, node) = found.ok_or_else(|| ApiError::not_found("that message is no longer part of the story"))?;
    let state = branch.state_of(node.id)?;
    let (tags, rules) = (branch.cast.held_tags(&state), &branch.cast.game().rules);
    let sections = branch.with_expander(&state, |expander| render(&display_text(node, depth, tags, rules, expander)));
    let documents =
        sections.iter().filter_map(|section| if let Section::Frontend(html) = section { Some(html) } else { None });
    let modules: Value = documents.flat_map(|html| built_in_modules(html)).collect();
    Ok(Json(json!({ "sections": sections, "modules": modules, "variables": state.variables[Scope::Message] })))
}

/// `which` is `portrait`, or an asset's index.
pub async fn picture(State(app): Shared, Path((token, which)): Path<(String, String)>) -> ApiResult {
    let (branch, library) = (newest(&app, &token).await?, &app.sessions.library);
    let card = &branch.cast.content().card;
    image(
        match (branch.cast.file_of_kind(Kind::Card), which.parse().ok().and_then(|index: usize| card.assets.get(index)))
        {
            (Some(file), Some(asset)) => library.image(file, asset).await?,
            (Some(file), None) if which == "portrait" => library.portrait(file, card).await?,
            _ => None,
        },
    )
}
