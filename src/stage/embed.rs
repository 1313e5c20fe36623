//! What an embed in a chat client reads: one message's panels and state.

use axum::Json;
use axum::extract::Path;

use super::game::game_panel;
use super::links::{LinkPath, open_embed};
use super::message::no_such_message;
use super::pictures::portrait_of;
use crate::ambient;
use crate::cast::Grants;
use crate::http::frames::EmbeddedMessage;
use crate::http::{ApiResult, Part};
use crate::library::Pictures;
use crate::live::{Branch, Engine, Sessions};
use crate::text::Scene;
use crate::words::Language;

/// Returns the message that an embed's link shows.
#[utoipa::path(get, path = "/e/{token}/message", params(LinkPath), responses((status = OK, body = EmbeddedMessage)))]
pub async fn message(
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Part(grants): Part<Grants>,
    Path(LinkPath { token }): Path<LinkPath>,
    language: Language,
) -> ApiResult<Json<EmbeddedMessage>> {
    let branch = at_embedded(&sessions, &token).await?;
    let permissions = grants.frontend_permissions(branch.cast.files()).await?;
    let history = branch.history();
    let scene = Scene::between_turns(&history, ambient::moment());
    let panel = game_panel(&branch, language).await?;
    let draw = || EmbeddedMessage::of_last(&branch.cast, scene, &branch.state, panel, permissions);
    let message = engine.compute(draw).await;
    message.map(Json).ok_or_else(no_such_message)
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
