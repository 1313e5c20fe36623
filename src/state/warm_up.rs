//! Getting a worker's runtime ready for a cast, once, so that later passes only restore it.
//!
//! Ready means: libraries loaded, scripts compiled, and as many of them started as can start without a Session. All of
//! it is done with a host that has no Session to give, so nothing of one can end up in what is saved.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Game;
use super::bridge::answer_about_cast;
use super::scripts::HeadlessScript;
use crate::chat::{Category, PieceId};
use crate::sandbox::{CallError, Host, Lease, Question, SandboxCall, SnapshotKey, Unanswered};

/// What the scripts in a saved runtime may have read. There are two, so that an edited entry redoes only the second.
#[derive(Clone, Copy, PartialEq)]
enum StartupReach {
    Scripts,
    BooksAndRules,
}

struct WarmUp<'a, 'l> {
    game: &'a Game,
    lease: &'a mut Lease<'l>,
    /// Those that have not been halted.
    scripts: Vec<&'a HeadlessScript>,
}

struct CastOnlyHost<'a> {
    game: &'a Game,
    reach: StartupReach,
}

/// Gives the lease a runtime that is ready for `game`, less its `halted` scripts.
pub(super) fn warm_up(game: &Game, lease: &mut Lease, halted: &BTreeSet<PieceId>) -> Result<(), CallError> {
    let scripts = game.scripts.list.iter().filter(|script| !halted.contains(&script.id)).collect();
    let mut warm_up = WarmUp { game, lease, scripts };
    if game.scripts.reads_content && warm_up.restore(StartupReach::BooksAndRules)? {
        return Ok(());
    }
    if !warm_up.restore(StartupReach::Scripts)? {
        warm_up.set_up()?;
        warm_up.start_scripts(StartupReach::Scripts)?;
    }
    if game.scripts.reads_content {
        warm_up.attempt(&SandboxCall::ReadAhead { topic: "books" }, StartupReach::BooksAndRules)?;
        warm_up.start_scripts(StartupReach::BooksAndRules)?;
    }
    Ok(())
}

impl WarmUp<'_, '_> {
    fn key(&self, reach: StartupReach) -> SnapshotKey {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.game.scripts.hash.as_bytes());
        if reach == StartupReach::BooksAndRules {
            hasher.update(self.game.content_hash().as_bytes());
        }
        for script in &self.scripts {
            hasher.update(script.id.as_str().as_bytes()).update(b"\0");
        }
        SnapshotKey(hasher.finalize().into())
    }

    fn restore(&mut self, reach: StartupReach) -> Result<bool, CallError> {
        self.lease.restore(self.key(reach)).map_err(CallError::Down)
    }

    fn set_up(&mut self) -> Result<(), CallError> {
        let game = self.game;
        let primary_book = game.cast.primary_book().map(|book| book.name.as_str());
        let names = &game.vocabulary;
        let mut calls = vec![SandboxCall::SetUp { character: &names.character, user: &names.user, primary_book }];
        calls.extend(game.scripts.libraries.iter().map(|global| SandboxCall::LoadLibrary { global }));
        if game.scripts.reads_scripts {
            calls.push(SandboxCall::ReadAhead { topic: "scripts" });
        }
        for HeadlessScript { id, source, is_classic, .. } in self.scripts.iter().copied() {
            let classic_source = if *is_classic { Some(source.as_str()) } else { None };
            calls.push(SandboxCall::Compile { script: id, classic_source });
        }
        for call in &calls {
            self.attempt(call, StartupReach::Scripts)?;
        }
        Ok(())
    }

    /// Starts scripts in their order, up to the first that fails or wants more than `reach`. A pass starts the rest.
    fn start_scripts(&mut self, reach: StartupReach) -> Result<(), CallError> {
        let key = self.key(reach);
        self.lease.save(key);
        for script in self.scripts.clone() {
            let report = self.attempt(&SandboxCall::Start { script: &script.id }, reach)?;
            let has_started = report.is_some_and(|report| report["failures"].as_array().is_some_and(Vec::is_empty));
            if !has_started {
                self.restore(reach)?;
                break;
            }
            self.lease.save(key);
        }
        Ok(())
    }

    /// Makes a call. Returns `None` if it fails and the worker lives: the pass will meet that again, and report it.
    fn attempt(&mut self, call: &SandboxCall, reach: StartupReach) -> Result<Option<Value>, CallError> {
        match self.lease.call(call, &mut CastOnlyHost { game: self.game, reach }) {
            Ok(result) => Ok(Some(result)),
            Err(CallError::Piece { failure, .. }) if failure.category != Category::Killed => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Host for CastOnlyHost<'_> {
    fn answer(&mut self, question: Question) -> Result<Value, Unanswered> {
        if self.reach == StartupReach::Scripts && !matches!(question, Question::Module(_) | Question::Scripts) {
            return Err(Unanswered::StopCall);
        }
        answer_about_cast(&question, self.game).ok_or(Unanswered::StopCall)
    }
}
