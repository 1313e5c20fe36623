//! One message of the story, drawn as HTML.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::links::{LinkPath, StageHead};
use crate::chat::{self, Message, NodeId, Scope};
use crate::content::{Object, Role};
use crate::http::frames::{FrameModule, modules_of};
use crate::http::{ApiError, ApiResult, Part};
use crate::live::{Branch, Engine};
use crate::reply::{Section, display_text, prose_html, render};
use crate::session::{PathNode, updates};
use crate::words::phrase;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct MessagePath {
    /// The message's `node` in the view.
    node: String,
}

/// A message as the page shows it.
#[derive(Serialize, ToSchema)]
pub struct DrawnMessage {
    sections: Vec<Section>,
    /// The built-in modules that its frontends import, by URL.
    modules: BTreeMap<String, FrameModule>,
    /// The message variables after it.
    variables: Object,
    /// What the model thought before it wrote it.
    #[schema(required)]
    reasoning: Option<Arc<str>>,
    /// Its text for the player to edit. A reply's update blocks are left out, since an edit keeps them.
    editable: String,
}

/// Returns one message as sections of HTML, with its variables.
#[utoipa::path(get, path = "/s/{token}/messages/{node}", params(LinkPath, MessagePath), responses((status = OK, body = DrawnMessage)))]
pub async fn drawn(
    StageHead(mut branch): StageHead,
    Part(engine): Part<Engine>,
    Path(MessagePath { node }): Path<MessagePath>,
) -> ApiResult<Json<DrawnMessage>> {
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
    let variables = state.variables[Scope::Message].clone();
    let Message { role, text, .. } = &step.node.message;
    let editable = if *role == Role::Assistant { updates::without_blocks(text).into() } else { text.to_string() };
    let reasoning = step.node.reasoning.clone();
    Ok(Json(DrawnMessage { modules: modules_of(&sections), sections, variables, reasoning, editable }))
}

/// Returns the message that the view lists as `node`, and how many follow it.
fn find_message(branch: &Branch, node: NodeId) -> ApiResult<(usize, PathNode)> {
    branch.story().into_iter().rev().enumerate().find(|(_, step)| step.node.id == node).ok_or_else(no_such_message)
}

/// Returns the error for a message that has left the story.
pub fn no_such_message() -> ApiError {
    ApiError::not_found(phrase!("stage-no-such-message"))
}

/// Returns the state after a message. The last has the head's, which may have been amended since.
pub async fn state_after(branch: &Branch, step: &PathNode, depth: usize) -> ApiResult<chat::State> {
    if depth == 0 {
        return Ok(branch.state.clone());
    }
    Ok(branch.session.latest_state(step.outline.id).await?)
}
