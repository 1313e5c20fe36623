//! Whatever two players do at once, the model gets the history that each means, and the state that goes with it.

mod group;
mod line;
mod player;

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::support::*;
use player::Player;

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
        1 => Just(Move::Restart),
    ]
}

/// `WALKS=N` takes another number of walks than the usual.
fn runner(usual: u32) -> TestRunner {
    let cases = std::env::var("WALKS").map_or(usual, |walks| walks.parse().unwrap());
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

#[test]
fn any_mix_of_moves_gives_the_history_and_state_that_each_player_means() {
    let proxy = RefCell::new(Proxy::start());
    let walks = prop::collection::vec((0..2_usize, moves()), 1..36);
    let outcome = runner(100).run(&walks, |walk| {
        let proxy = &mut *proxy.borrow_mut();
        proxy.upstream.answers.lock().clear();
        let chat = proxy.chat(&card(&[initvar("hp: 500")], json!({})), json!({ "upstream": "verbatim" }));
        let mut players = ["Ann", "Bo"].map(|name| Player::start(proxy, chat.clone(), name));
        let last = Move::Send(Outcome::Finished);
        for (who, chosen) in walk.into_iter().chain([(0, last), (1, last)]) {
            players[who].make(proxy, chosen);
        }
        Ok(())
    });
    outcome.unwrap();
}
