//! Whatever two players do at once, the model gets the history and the settings that each means, and their state.

mod chapters;
mod game;
mod group;
mod line;
mod player;
mod settings;

use std::cell::{Cell, RefCell};

use proptest::prelude::*;
use serde_json::json;

use crate::seeded::runner;
use crate::support::*;
use player::Player;
use settings::{Change, Profile, Settings, Way};

/// Places count back from the last line, and are taken modulo the story's length.
#[derive(Debug, Clone, Copy)]
enum Move {
    Send(Outcome),
    /// The same words as on other turns.
    SendAgain,
    Regenerate,
    /// Goes back to the reply that the last regenerate replaced.
    SwipeBack,
    Continue,
    Edit(usize),
    /// Deletes so many lines, from this place upwards.
    Delete(usize, usize),
    /// Deletes the pair before the last one, and edits the last reply.
    DeleteAndEdit,
    /// Goes back this many replies.
    Rewind(usize),
    /// The client sends only this many messages from now on.
    Window(usize),
    Look,
    Set,
    PlayOnStage,
    Change(Change, Way),
    SwitchProfile,
    /// Regenerates the answer to the last command.
    RepeatCommand,
    SetAndRegenerate,
    Restart,
}

/// What becomes of a reply.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    Finished,
    /// The provider breaks off part-way.
    Cut,
    /// The client hangs up, and keeps less than it was sent.
    Stopped,
    /// The provider sends nothing but an error.
    Refused,
}

fn moves() -> impl Strategy<Value = Move> {
    prop_oneof![
        8 => Just(Move::Send(Outcome::Finished)),
        1 => Just(Move::Send(Outcome::Cut)),
        1 => Just(Move::Send(Outcome::Stopped)),
        1 => Just(Move::Send(Outcome::Refused)),
        2 => Just(Move::SendAgain),
        3 => Just(Move::Regenerate),
        2 => Just(Move::SwipeBack),
        3 => Just(Move::Continue),
        4 => (0..6_usize).prop_map(Move::Edit),
        4 => (0..6_usize, 1..3_usize).prop_map(|(place, count)| Move::Delete(place, count)),
        1 => Just(Move::DeleteAndEdit),
        1 => (1..3_usize).prop_map(Move::Rewind),
        1 => (3..12_usize).prop_map(Move::Window),
        1 => Just(Move::Look),
        2 => Just(Move::Set),
        2 => Just(Move::PlayOnStage),
        12 => (changes(), prop::sample::select(&[Way::Client, Way::Stage, Way::Api][..]))
            .prop_map(|(change, way)| Move::Change(change, way)),
        3 => Just(Move::SwitchProfile),
        2 => Just(Move::RepeatCommand),
        1 => Just(Move::SetAndRegenerate),
        1 => Just(Move::Restart),
    ]
}

fn changes() -> impl Strategy<Value = Change> {
    use Change::{Forget, Module, Note, Persona, Preset, Reload, Remember, Unhide};
    prop_oneof![
        6 => prop::sample::select(vec![Note, Remember, Remember, Forget, Persona, Preset, Module, Reload, Unhide]),
        3 => Just(Change::Gold),
        2 => (0..5_usize).prop_map(Change::Reword),
        1 => (0..5_usize).prop_map(Change::Delete),
        2 => (0..5_usize).prop_map(Change::Hide),
    ]
}

/// Returns the header of a client that changes its language every few moves.
fn language_at(step: usize) -> (&'static str, &'static str) {
    ("accept-language", ["zh", "en"][step / 3 % 2])
}

/// Returns whether a text holds these words, in English or in Chinese.
fn says(text: &str, words: [&str; 2]) -> bool {
    words.iter().any(|words| text.contains(words))
}

#[test]
fn any_mix_of_moves_gives_the_history_and_state_that_each_player_means() {
    let proxy = RefCell::new(Proxy::start());
    let presets = ["PRESET-0", "PRESET-1", "PRESET-2"].map(|name| {
        let path = format!("library?filename={name}.json");
        proxy.borrow().admin("POST", &path, preset(name).to_string().as_bytes()).ok().json()["id"].take()
    });
    let decorations = prop::sample::select(&[None, None, Some("[# min ago] TEXT"), Some("TEXT\n\n(# min ago)")][..]);
    let walks = (decorations, prop::collection::vec((prop::bool::weighted(0.3), moves()), 1..40));
    let cards = Cell::new(0);
    let outcome = runner(100).run(&walks, |(decoration, walk)| {
        let proxy = &mut *proxy.borrow_mut();
        proxy.upstream.answers.lock().clear();
        let card = card(
            &[initvar("hp: 500\ngold: 0")],
            json!({ "character_version": cards.replace(cards.get() + 1).to_string() }),
        );
        let profiles = [("Sam", 0), ("Kit", 1)].map(|(persona, preset)| {
            let settings = json!({ "upstream": "verbatim", "persona": { "name": persona }, "preset": presets[preset] });
            let name = proxy.chat(&card, settings).model().into();
            Profile { name, persona: persona.into(), preset: format!("PRESET-{preset}") }
        });
        let chat = Chat { decoration, ..Chat::new(&profiles[0].name) };
        let mut players =
            ["Ann", "Bo"].map(|name| Player::start(proxy, chat.clone(), name, Settings::under(profiles.clone())));
        let last = Move::Send(Outcome::Finished);
        for (step, (is_second, chosen)) in walk.into_iter().chain([(false, last), (true, last)]).enumerate() {
            let player = &mut players[usize::from(is_second)];
            player.chat.headers = vec![language_at(step)];
            player.make(proxy, chosen);
        }
        Ok(())
    });
    outcome.unwrap();
}
