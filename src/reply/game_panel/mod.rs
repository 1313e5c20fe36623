//! The proxy's own panel for a tracked story: as data for the stage and an embed, as HTML, and as Markdown.

mod html;
mod markdown;
mod of_sheet;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::status::{change_texts, limit_rows, status_rows};
use crate::chat::VariablePath;
use crate::state::Game;
use crate::words::Language;

/// A card's state can have hundreds of values.
const MAX_ROWS: usize = 24;

/// A game state, laid out for a player. All its texts are untrusted.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct GamePanel {
    pub rows: Vec<PanelRow>,
    /// What the last reply changed, each as in `Health 100 → 80`.
    pub changes: Vec<String>,
}

/// One value or list.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PanelRow {
    /// As `/rp set` and `/rp lock` take it.
    path: String,
    label: String,
    form: RowForm,
    /// Empty for a list.
    text: String,
    /// For a bar: how full it is, from 0 to 1.
    level: f64,
    items: Vec<PanelItem>,
    is_changed: bool,
}

/// How a row is drawn.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum RowForm {
    /// Where or when the scene is.
    Heading,
    #[default]
    Text,
    Bar,
    List,
}

/// One entry of a list.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PanelItem {
    name: String,
    /// It may be empty.
    note: String,
    is_changed: bool,
    is_finished: bool,
}

impl GamePanel {
    /// Returns the panel of what a player may see of the state `after` a reply. Returns `None` if that is nothing.
    pub fn new(game: &Game, before: &Value, after: &Value, language: Language) -> Option<Self> {
        let mut panel = match game.tracking.sheet() {
            Some(sheet) => of_sheet::panel(sheet, before, after, language),
            None => of_cards_state(game, before, after),
        };
        limit_rows(&mut panel.rows, MAX_ROWS, |row| row.is_changed);
        (!panel.rows.is_empty() || !panel.changes.is_empty()).then_some(panel)
    }
}

fn of_cards_state(game: &Game, before: &Value, after: &Value) -> GamePanel {
    let names = &game.vocabulary;
    let rows = status_rows(before, after);
    let changes = change_texts(&rows, names);
    let shown = rows.into_iter().map(|row| PanelRow {
        label: row.path.join(" · "),
        path: VariablePath(row.path).to_string(),
        form: if row.level.is_some() { RowForm::Bar } else { RowForm::Text },
        text: names.fill_names(&row.value),
        level: row.level.unwrap_or(0.0).clamp(0.0, 1.0),
        items: Vec::new(),
        is_changed: row.change.is_some(),
    });
    GamePanel { rows: shown.collect(), changes }
}
