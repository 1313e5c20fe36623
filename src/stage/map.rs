//! The map of a story's branches and saves.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::links::{LinkPath, StageSession};
use crate::chat::{NodeId, StorySettings};
use crate::content::Role;
use crate::http::{ApiResult, Part};
use crate::live::{Engine, OpenSession};
use crate::reply::teaser;
use crate::session::{Stretch, story_map};

/// How much of a message the map quotes.
const QUOTED_LETTERS: usize = 160;

/// A run of messages with no fork and no save inside it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MapStretch {
    /// The place in the list of the one that it follows, which comes before it.
    #[schema(required)]
    parent: Option<usize>,
    /// Its last message, from which `goTo` goes on.
    node: NodeId,
    messages: usize,
    /// How its first line of the player's begins. Empty if it has none.
    first_line: String,
    /// How its last message begins.
    last_message: String,
    /// The names of the saves at its end.
    saves: Vec<String>,
    /// Whether the player is at its end.
    is_current: bool,
}

/// Returns the stretches that lead to the saves, and to the end of each of the newest branches.
#[utoipa::path(get, path = "/s/{token}/map", params(LinkPath), responses((status = OK, body = Vec<MapStretch>)))]
pub async fn stretches(
    StageSession(session): StageSession,
    Part(engine): Part<Engine>,
) -> ApiResult<Json<Vec<MapStretch>>> {
    let settings = session.settings();
    let points: Vec<_> = settings.saves.iter().map(|save| save.node).collect();
    let mut described = Vec::new();
    for Stretch { parent, messages, points, is_current } in
        engine.compute(|| session.tree(|tree| story_map(tree, &points))).await
    {
        let is_line =
            |id: &&NodeId| session.tree(|tree| tree.outline(**id).is_some_and(|node| node.role == Role::User));
        let Some(&last) = messages.last() else { continue };
        let first_line = match messages.iter().find(is_line).filter(|line| **line != last) {
            Some(line) => quote(&session, &settings, *line).await?,
            None => String::new(),
        };
        described.push(MapStretch {
            parent,
            node: last,
            messages: messages.len(),
            first_line,
            last_message: quote(&session, &settings, last).await?,
            saves: points.into_iter().map(|place| settings.saves[place].name.clone()).collect(),
            is_current,
        });
    }
    Ok(Json(described))
}

/// Returns how a message begins, as the player has edited it.
async fn quote(session: &OpenSession, settings: &StorySettings, id: NodeId) -> ApiResult<String> {
    let node = session.node(id).await?;
    let text = settings.edits.get(&node.id).map_or(&*node.message.text, |edit| edit.as_deref().unwrap_or_default());
    Ok(teaser(text).chars().filter(|letter| *letter != '*').take(QUOTED_LETTERS).collect())
}
