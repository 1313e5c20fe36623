//! What an embed in a chat client reads: one message's panels and state.

use axum::Json;
use axum::extract::Path;
use serde_json::{Value, json};

use super::grants::{describe_permissions, frontend_permissions};
use super::view::{describe_setting, modules_of, portrait_of};
use crate::cast::Grants;
use crate::chat::Scope;
use crate::http::{ApiError, ApiResult, Part};
use crate::library::Pictures;
use crate::live::{Branch, Engine, Sessions};
use crate::reply::panels;

/// Returns the message's panels, and all that their frames may know.
pub async fn message(
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Part(grants): Part<Grants>,
    Path(token): Path<String>,
) -> ApiResult<Json<Value>> {
    let branch = at_embedded(&sessions, &token).await?;
    let cast = &branch.cast;
    let history = branch.history();
    let node = history.last().ok_or_else(|| ApiError::not_found("that message has been deleted"))?;
    let tags = cast.held_tags(&branch.state);
    let draw = || branch.with_expander(&branch.state, |expander| panels(node, tags, &cast.game().rules, expander));
    let sections = engine.compute(draw).await;
    let mut variables = branch.state.variables.clone();
    // What scripts keep for themselves is no frontend's to read.
    variables.edit(Scope::Script).clear();
    Ok(Json(json!({
        "title": cast.content().card.name,
        "setting": describe_setting(cast),
        "policy": describe_permissions(&frontend_permissions(&grants, cast).await?),
        "sections": sections,
        "modules": modules_of(&sections),
        "variables": variables,
        "message": cast.game().describe_message(node),
        "messageId": history.len() - 1,
    })))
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
    let (session, node) = sessions.by_embed_token(token).await?;
    let mut branch = Branch::at(&session, node).await?;
    branch.hand_to(session.node(node).await?.speaker.as_deref()).await?;
    Ok(branch)
}
