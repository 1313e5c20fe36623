//! One branch of a Session, to be read.

use axum::Json;
use serde_json::{Value, json};

use super::BranchAt;
use crate::admin::list;
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Branch, Engine};
use crate::reply::client_copy;
use crate::session::PathNode;
use crate::text::Expander;

/// Returns the messages down to a node as a chat client shows them: as rewritten, and less those that were taken back.
pub(super) async fn get(BranchAt(branch): BranchAt, Part(engine): Part<Engine>) -> ApiResult<Json<Value>> {
    let tell = |expander: &mut Expander| list(branch.story().iter().map(|step| describe(&branch, step, expander)));
    Ok(engine.compute(|| branch.with_expander(&branch.state, tell)).await)
}

fn describe(branch: &Branch, PathNode { outline, node }: &PathNode, expander: &mut Expander) -> Value {
    let game = branch.cast.game();
    let usual_speaker = match outline.role {
        Role::User => Some(&game.vocabulary.user),
        Role::Assistant => Some(&game.vocabulary.character),
        Role::System | Role::Tool => None,
    };
    let text = match outline.role {
        Role::Assistant => client_copy(&node.message.text, branch.cast.held_tags(&branch.state), &game.rules, expander),
        _ => node.message.text.to_string(),
    };
    json!({
        "node": outline.id,
        "role": outline.role,
        "speaker": node.speaker.as_ref().or(usual_speaker),
        "text": text.trim(),
        "hidden": node.hidden,
    })
}
