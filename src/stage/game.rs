//! What the stage shows of a story as a game: our panel, the choices, and how the tracker is set.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::content::Tracker;
use crate::http::ApiResult;
use crate::live::Branch;
use crate::reply::GamePanel;
use crate::words::Language;

/// The game at the head.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StagedGame {
    /// The name of what is tracked, which is `own` for a schema.
    tracker: &'static str,
    /// The names that `/rp track` takes in this story.
    trackers: Vec<&'static str>,
    /// How many lines are suggested after a reply.
    choice_count: u8,
    /// Those that follow the last message.
    choices: Vec<Arc<str>>,
    #[schema(required)]
    panel: Option<GamePanel>,
    /// The paths of the values that no reply changes.
    locks: Vec<String>,
}

impl StagedGame {
    /// Describes the game at a branch's tip.
    pub async fn of(branch: &Branch, language: Language) -> ApiResult<Self> {
        let game = branch.cast.game();
        let trackers: &[Tracker] = if game.takes_sheet(&branch.state) {
            &[Tracker::Off, Tracker::Scene, Tracker::Adventure]
        } else {
            &[Tracker::Off, Tracker::Card]
        };
        let tracker = if game.is_tracked(&branch.state) { game.tracker_in_effect() } else { Tracker::Off };
        Ok(Self {
            tracker: tracker.name(),
            trackers: trackers.iter().map(Tracker::name).collect(),
            choice_count: game.cast.settings.choices,
            choices: branch.state.game.tracker.choices.clone(),
            panel: game_panel(branch, language).await?,
            locks: branch.settings.locks.clone(),
        })
    }
}

/// Returns our own panel at a branch's tip, with what its last reply has changed.
pub async fn game_panel(branch: &Branch, accepted: Language) -> ApiResult<Option<GamePanel>> {
    if !branch.cast.game().is_tracked(&branch.state) {
        return Ok(None);
    }
    let before = branch.state_before_last_reply().await?;
    Ok(branch.cast.game_panel(&before, &branch.state, branch.language(accepted)))
}
