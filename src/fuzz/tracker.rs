//! The target for the tracker's answers.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{assert_storable, card_variables};
use crate::chat::STAT_DATA;
use crate::content::{Cast, Tracker};
use crate::session::Command;
use crate::state::{self, Game, Sheet, TrackedChanges, TrackerAnswer, TrackerTask};

const TASK: TrackerTask = TrackerTask { wants_changes: true, choices: 3, rules: &[], locks: &[], refusals: &[] };

static ADVENTURE: LazyLock<Game> = LazyLock::new(|| game_with(Tracker::Adventure));
static CARD: LazyLock<Game> = LazyLock::new(|| game_with(Tracker::Card));

/// Applies answers, each ended by a `|`, to a sheet and to a card's state. The first may be the sheet's schema instead.
pub fn tracker(text: &str) {
    let answers: Vec<_> = text.split('|').collect();
    match serde_json::from_str::<Value>(answers[0]) {
        Ok(schema) if Sheet::compile(&schema).is_ok() => {
            patch_sheet(&game_with(Tracker::Schema(schema.into())), &answers[1..]);
        }
        _ => {
            patch_sheet(&ADVENTURE, &answers);
            update_card(&answers);
        }
    }
}

/// Asserts that the schema accepts the state after every answer.
fn patch_sheet(game: &Game, answers: &[&str]) {
    let sheet = game.tracking.sheet().expect("the game has a sheet");
    let mut data = sheet.conform(json!({})).expect("a sheet accepts its defaults");
    for answer in answers {
        if let Some(TrackedChanges::Patch(patch)) = read(answer, game, &data) {
            sheet.apply(&mut data, &patch);
            assert_eq!(sheet.conform(data.clone()).as_ref(), Ok(&data));
            assert_storable(&json!({ STAT_DATA: data }));
        }
    }
}

/// Asserts that each answer comes to one whole block, and leaves a state that can be stored.
fn update_card(answers: &[&str]) {
    let mut variables = card_variables();
    for answer in answers {
        if let Some(TrackedChanges::Block(block)) = read(answer, &CARD, &variables[STAT_DATA]) {
            let inside = block.strip_prefix("<UpdateVariable>").and_then(|rest| rest.strip_suffix("</UpdateVariable>"));
            assert!(inside.is_some_and(|inside| !inside.contains("</UpdateVariable>")), "{block}");
            variables = state::apply_text(&block, variables);
            assert_storable(&json!(variables));
        }
    }
}

/// Returns an answer's changes, and asserts that each of its choices could be sent as the player's line.
fn read(text: &str, game: &Game, data: &Value) -> Option<TrackedChanges> {
    let TrackerAnswer { changes, choices } = TrackerAnswer::read(text, &TASK, game, data).ok()?;
    assert!(choices.len() <= TASK.choices.into());
    for (index, choice) in choices.iter().enumerate() {
        assert!(choice.lines().count() == 1 && !choices[..index].contains(choice), "{choices:?}");
        assert!(Command::parse(choice).is_none() && choice.parse::<u8>().is_err(), "{choice}");
    }
    changes
}

fn game_with(tracker: Tracker) -> Game {
    let mut cast = Cast::default();
    cast.settings.tracker = tracker;
    Game::new(cast)
}
