//! What an embed in a chat client reads: one message's panels and state.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::Path;
use serde::Serialize;
use utoipa::ToSchema;

use super::grants::{FramePolicy, frontend_permissions};
use super::links::{LinkPath, open_embed};
use super::message::{modules_of, no_such_message};
use super::pictures::portrait_of;
use super::scripts::FrameModule;
use super::view::StorySetting;
use crate::cast::Grants;
use crate::chat::{Scope, Variables};
use crate::http::{ApiResult, Part};
use crate::library::Pictures;
use crate::live::{Branch, Engine, Sessions};
use crate::reply::{Section, panels};
use crate::state::CardMessage;

/// One message's panels, and all that their frames may know.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EmbeddedMessage {
    title: String,
    setting: StorySetting,
    policy: FramePolicy,
    sections: Vec<Section>,
    /// The built-in modules that its frontends import, by URL.
    modules: BTreeMap<String, FrameModule>,
    variables: Variables,
    message: CardMessage,
    /// Its place in the story, from 0.
    message_id: usize,
}

/// Returns the message that an embed's link shows.
#[utoipa::path(get, path = "/e/{token}/message", params(LinkPath), responses((status = OK, body = EmbeddedMessage)))]
pub async fn message(
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Part(grants): Part<Grants>,
    Path(LinkPath { token }): Path<LinkPath>,
) -> ApiResult<Json<EmbeddedMessage>> {
    let branch = at_embedded(&sessions, &token).await?;
    let cast = &branch.cast;
    let history = branch.history();
    let node = history.last().ok_or_else(no_such_message)?;
    let tags = cast.held_tags(&branch.state);
    let draw = || branch.with_expander(&branch.state, |expander| panels(node, tags, &cast.game().rules, expander));
    let sections = engine.compute(draw).await;
    let mut variables = branch.state.variables.clone();
    // What scripts keep for themselves is no frontend's to read.
    variables.edit(Scope::Script).clear();
    Ok(Json(EmbeddedMessage {
        title: cast.content().card.name.clone(),
        setting: StorySetting::of(cast),
        policy: frontend_permissions(&grants, cast).await?.into(),
        modules: modules_of(&sections),
        sections,
        variables,
        message: cast.game().describe_message(node),
        message_id: history.len() - 1,
    }))
}

/// Returns the card's own picture, which many panels show.
pub async fn portrait(
    Part(pictures): Part<Pictures>,
    Part(sessions): Part<Sessions>,
    Path(token): Path<String>,
) -> ApiResult {
    portrait_of(&pictures, &at_embedded(&sessions, &token).await?.cast).await
}

async fn at_embedded(sessions: &Sessions, token: &str) -> ApiResult<Branch> {
    let (session, node) = open_embed(sessions, token).await?;
    let mut branch = Branch::at(&session, node).await?;
    branch.hand_to(session.node(node).await?.speaker.as_deref()).await?;
    Ok(branch)
}
